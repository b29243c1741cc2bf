package dev.sortie.engine;

import dev.sortie.compress.Compression;
import dev.sortie.decode.Codec;
import dev.sortie.format.Format;
import dev.sortie.format.ReadOptions;
import dev.sortie.key.Field;
import dev.sortie.key.KeyParser;
import dev.sortie.key.KeySpec;
import dev.sortie.lane.Selection;
import dev.sortie.problem.Category;
import java.util.List;
import java.util.Optional;

/** A sort as it was asked for, through whichever interface. */
public record SortRequest(ReadOptions options, Selection selection) {
    private static final int MOST_KEYS = 32;

    /** Reads the parameters of a sort, and leaves any others. */
    public static SortRequest parse(Parameters parameters) {
        List<KeySpec> keys = keys(parameters);
        int uniqueKeys =
                parameters.text("unique").map(text -> uniqueKeys(text, keys)).orElse(0);
        Optional<Selection.Keep> keep = parameters.choice("keep", List.of(Selection.Keep.FIRST, Selection.Keep.LAST));
        if (keep.isPresent() && uniqueKeys == 0) {
            throw Category.BAD_REQUEST.because("keep chooses among records that unique finds equal. Add unique.");
        }
        ReadOptions options = new ReadOptions(
                keys,
                parameters.choice("format", List.of(Format.values())).orElse(null),
                parameters.text("delimiter").map(SortRequest::delimiter).orElse(null),
                parameters.choice("header", List.of(true, false)).orElse(null),
                parameters.choice("quote", List.of("none")).isEmpty(),
                uniqueKeys,
                parameters.choice("invalid", List.of("fail", "last")).equals(Optional.of("last")));
        if (options.format() != null) {
            options.checkApplyTo(options.format(), Category.BAD_REQUEST);
        }
        return new SortRequest(
                options,
                new Selection(
                        uniqueKeys == 0 ? Selection.Keep.ALL : keep.orElse(Selection.Keep.FIRST),
                        0,
                        parameters.number("limit", 0, Long.MAX_VALUE).orElse(Selection.NO_LIMIT)));
    }

    /** Reads how a result is to be compressed. */
    public static Compression compression(Parameters parameters, EngineSettings settings) {
        return parameters
                .choice("compress", List.of(Codec.ZSTD, Codec.GZIP))
                .map(codec -> new Compression(codec, settings.threads()))
                .orElse(Compression.NONE);
    }

    private static List<KeySpec> keys(Parameters parameters) {
        List<KeySpec> keys = parameters.all("by").stream()
                .flatMap(by -> KeyParser.parse(by).stream())
                .toList();
        if (keys.size() > MOST_KEYS) {
            throw Category.BAD_REQUEST
                    .because("by has more than " + MOST_KEYS + " keys.")
                    .pastLimit(MOST_KEYS);
        }
        return keys.isEmpty() ? List.of(KeySpec.WHOLE_RECORD) : keys;
    }

    private static int uniqueKeys(String text, List<KeySpec> keys) {
        if (text.equals("true") || text.equals("false")) {
            return text.equals("true") ? keys.size() : 0;
        }
        List<KeySpec> named = KeyParser.parse(text);
        List<Field> fields = named.stream().map(KeySpec::field).toList();
        if (!fields.equals(
                keys.stream().limit(fields.size()).map(KeySpec::field).toList())) {
            throw Parameters.refuse("unique", text, "true, false or the leading fields of by");
        }
        return fields.size();
    }

    private static char delimiter(String text) {
        String character = text.equals("tab") ? "\t" : text;
        if (!character.matches("[\\x01-\\x7F&&[^\"\\r\\n]]")) {
            throw Parameters.refuse("delimiter", text, "tab, or one ASCII character other than a quote or a line end");
        }
        return character.charAt(0);
    }
}
