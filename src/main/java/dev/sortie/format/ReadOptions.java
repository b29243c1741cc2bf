package dev.sortie.format;

import dev.sortie.key.Field;
import dev.sortie.key.KeySpec;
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

    /** The fields that the keys name. */
    List<Field> fields() {
        return keys.stream()
                .map(KeySpec::field)
                .filter(field -> !field.isWholeRecord())
                .toList();
    }
}
