package dev.sortie.format;

import dev.sortie.key.Field;
import dev.sortie.key.KeySpec;
import dev.sortie.problem.Category;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a request says about its input and keys. Whatever is null, the opening records settle.
 *
 * @param uniqueKeys how many of the leading keys make a group under {@code unique}; 0 without it
 * @param keepInvalid whether a record that cannot be read goes to the end, instead of failing the sort
 */
public record ReadOptions(
        List<KeySpec> keys,
        @Nullable Format format,
        @Nullable Character delimiter,
        @Nullable Boolean header,
        boolean quoted,
        int uniqueKeys,
        boolean keepInvalid) {

    /** Refuses options that this format would ignore, as a fault of the request or of the data. */
    public void checkApplyTo(Format actual, Category category) {
        String option =
                delimiter != null ? "delimiter" : Boolean.TRUE.equals(header) ? "header" : quoted ? "" : "quote";
        if (actual.isJson() && !option.isEmpty()) {
            throw category.because("The input is read as " + actual + ", which has no " + option + " to set. Remove "
                    + option + ", or give format=csv, format=tsv or format=text.");
        }
    }

    /** The fields that the keys name. */
    List<Field> fields() {
        return keys.stream()
                .map(KeySpec::field)
                .filter(field -> !field.isWholeRecord())
                .toList();
    }
}
