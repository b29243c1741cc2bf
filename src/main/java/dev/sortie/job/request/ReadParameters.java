package dev.sortie.job.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.format.Charsets;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Escape;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import dev.sortie.runtime.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Parses the parameters that describe the input's format. */
final class ReadParameters {
    /** The maximum length of a delimiter or a comment prefix, in UTF-8 bytes. */
    private static final int MAX_MARKER_BYTES = 8;

    private static final int MAX_HEADER_ROWS = 100_000;
    private static final int MAX_FOOTER_ROWS = 10_000;
    private static final String AUTO = "auto";

    private ReadParameters() {}

    static ReadOptions parse(Parameters parameters, List<KeySpec> keys, int uniqueKeys) {
        List<Object> formats = new ArrayList<>(List.of(Format.values()));
        formats.add(AUTO);
        Object format = parameters.choice("format", formats).orElse(null);
        Optional<String> header = parameters.text("header").map(ReadParameters::header);
        ReadOptions options = new ReadOptions(
                keys,
                format instanceof Format named ? named : null,
                AUTO.equals(format),
                parameters.parsed("charset", name -> Charsets.named(name, ErrorCode.INVALID_PARAMETER)),
                parameters.choice("record-end", List.of("nul")).isPresent(),
                parameters.parsed("delimiter", ReadParameters::delimiter),
                parameters.choice("quote", List.of("none")).isEmpty(),
                parameters.choice("escape", List.of(Escape.values())).orElse(null),
                header.map(text -> !text.equals("false")).orElse(null),
                header.filter(text -> Character.isDigit(text.charAt(0)))
                        .map(Integer::valueOf)
                        .orElse(null),
                parameters
                        .number("footer", 0, MAX_FOOTER_ROWS)
                        .map(Long::intValue)
                        .orElse(null),
                parameters.parsed("comment", ReadParameters::comment),
                parameters.parsed("root", ReadParameters::root),
                uniqueKeys,
                parameters.choice("invalid", List.of(OnInvalid.values())).orElse(OnInvalid.FAIL),
                parameters.choice("merge", List.of(true, false)).orElse(false));
        if (options.presorted() && options.isShuffle()) {
            throw ErrorCode.INVALID_PARAMETER.because("merge keeps an order, and shuffle has none. Remove one.");
        }
        if (options.escape() != null && !options.quoted()) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    "escape applies inside quoted cells, and quote=none has none. Remove one.");
        }
        if (options.format() != null) {
            options.checkApplyTo(options.format(), ErrorCode.INVALID_PARAMETER);
        }
        return options;
    }

    /** Normalises {@code header} to "true", "false" or a positive number of rows. */
    private static String header(String text) {
        String word = text.toLowerCase(Locale.ROOT);
        if (word.matches("[0-9]{1,6}") && Integer.parseInt(word) <= MAX_HEADER_ROWS) {
            return Integer.parseInt(word) == 0 ? "false" : word;
        }
        if (!word.equals("true") && !word.equals("false")) {
            throw Parameters.refuse("header", text, "true, false or a number of rows up to " + MAX_HEADER_ROWS);
        }
        return word;
    }

    private static String delimiter(String text) {
        if (text.equals("blanks")) {
            return Dialect.BLANKS;
        }
        String delimiter = text.equals("tab") ? "\t" : text.replace("\\t", "\t");
        if (delimiter.isEmpty() || !isMark(delimiter) || delimiter.contains("\"")) {
            String expected = "tab, blanks, or 1 to " + MAX_MARKER_BYTES + " bytes without a quote or a line end";
            throw Parameters.refuse("delimiter", text, expected);
        }
        return delimiter;
    }

    private static String comment(String text) {
        if (!isMark(text)) {
            throw Parameters.refuse(
                    "comment", text, "a prefix of up to " + MAX_MARKER_BYTES + " bytes without a line end");
        }
        return text;
    }

    private static boolean isMark(String text) {
        return text.getBytes(UTF_8).length <= MAX_MARKER_BYTES && text.matches("[^\\x00\\r\\n]*");
    }

    private static Field root(String text) {
        List<KeySpec> paths = KeyParser.parse(text);
        Field path = paths.getFirst().field();
        if (!paths.equals(List.of(KeySpec.of(path)))) {
            throw Parameters.refuse("root", text, "one path, such as data.items");
        }
        return path;
    }
}
