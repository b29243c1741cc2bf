package dev.sortie.record.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.fuzz.Reading.Row;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads NDJSON and JSON with Jackson. Strings hold raw bytes, as ISO-8859-1. */
public final class JsonOracle {
    private static final int DEEPEST_NESTING = 1000;

    /** Sortie does not validate non-ASCII bytes, so they are mapped to private-use characters for Jackson. */
    private static final int RAW_BYTES = 0xF700;

    private static final Pattern ESCAPED_LIKE_RAW_BYTE = Pattern.compile("\\\\u[fF]7");

    /** Jackson refuses half a surrogate pair in a name, which RFC 8259's grammar allows. */
    private static final Pattern SURROGATE_IN_NAME =
            Pattern.compile("\\\\u[dD][89a-fA-F](?:[^\"\\\\]++|\\\\.)*+\"\\s*:");

    private static final Pattern JACKSONS_OWN_NUMBER = Pattern.compile("\\+.*|-?INF");
    private static final JsonFactory JACKSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonOracle() {}

    static Reading read(String body, Layout layout) {
        List<Field> fields =
                layout.keys().stream().map(key -> key.spec().field()).toList();
        if (ESCAPED_LIKE_RAW_BYTE.matcher(body).find()
                || SURROGATE_IN_NAME.matcher(body).find()) {
            return Reading.UNSPECIFIED;
        } else if (layout.dialect().format() == Format.JSON) {
            // The manual says nothing of a record separator anywhere but before a value.
            return body.contains("\036")
                    ? Reading.UNSPECIFIED
                    : layout.dialect().root() == null
                            ? elements(body, fields)
                            : elementsAt(layout.dialect().rootPath(), body, fields);
        }
        List<String> lines = Reading.lines(body, layout.dialect());
        String comment = layout.dialect().comment();
        List<Row> rows = new ArrayList<>();
        StringBuilder comments = new StringBuilder();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            String json = line.replaceFirst("^\036", "");
            if (comment != null && line.startsWith(comment)) {
                comments.append(line);
            } else if (!json.matches("[ \t\r\n]*")) {
                rows.add(new Row(line, index + 1, values(json, fields)));
            }
        }
        return new Reading(rows, 0, comments.toString());
    }

    /** For a one-step root. Sortie checks only an envelope's brackets, so a malformed envelope has no expected result. */
    private static Reading elementsAt(List<String> root, String body, List<Field> fields) {
        List<Row> rows = new ArrayList<>();
        try (JsonParser parser = parser(body)) {
            while (parser.nextToken() != null) {
                boolean found = false;
                while (parser.streamReadContext().inObject() && parser.nextToken() == JsonToken.PROPERTY_NAME) {
                    boolean isRoot = root.equals(List.of(parser.currentName()));
                    if (parser.nextToken() == JsonToken.START_ARRAY && isRoot) {
                        found = true;
                        while (parser.nextToken() != JsonToken.END_ARRAY) {
                            rows.add(element(parser, body, fields));
                        }
                    }
                    parser.skipChildren();
                }
                if (!found) {
                    return Reading.MALFORMED;
                }
            }
            return new Reading(rows, 0);
        } catch (JacksonException _) {
            return Reading.UNSPECIFIED;
        }
    }

    /** The value that starts at the current token. Leaves the parser at the value's last token. */
    private static Row element(JsonParser parser, String body, List<Field> fields) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        String text = withoutSpace(body.substring(start, endOfValue(parser))) + "\n";
        return new Row(text, body.substring(0, start + 1).lines().count(), values(text, fields));
    }

    private static int endOfValue(JsonParser parser) {
        JsonToken token = parser.currentToken();
        parser.skipChildren().finishToken();
        return token.isNumeric() || token.isBoolean() || token == JsonToken.VALUE_NULL
                ? (int) parser.currentTokenLocation().getCharOffset()
                        + parser.getString().length()
                : (int) parser.currentLocation().getCharOffset();
    }

    private static Reading elements(String body, List<Field> fields) {
        List<Row> rows = new ArrayList<>();
        try (JsonParser parser = parser(body)) {
            boolean array = parser.nextToken() == JsonToken.START_ARRAY;
            JsonToken token = array ? parser.nextToken() : parser.currentToken();
            for (; token != null && token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                rows.add(element(parser, body, fields));
                int end = endOfValue(parser);
                if (!array && token.isScalarValue() && end < body.length() && body.charAt(end) > ' ') {
                    // No standard says whether "a""b" is two values.
                    return Reading.UNSPECIFIED;
                }
            }
            return parser.nextToken() == null ? new Reading(rows, 0) : Reading.MALFORMED;
        } catch (JacksonException _) {
            return Reading.MALFORMED;
        }
    }

    private static String withoutSpace(String value) {
        StringBuilder kept = new StringBuilder();
        boolean inString = false;
        for (int at = 0; at < value.length(); at++) {
            char character = value.charAt(at);
            inString ^= character == '"';
            if (inString || character > ' ') {
                kept.append(character);
            }
            if (character == '\\') {
                kept.append(value.charAt(++at));
            }
        }
        return kept.toString();
    }

    /** The value of each field; null if the line is not one JSON value. */
    public static List<Value> values(String line, List<Field> fields) {
        List<Value> nested = valuesAsWritten(line, fields);
        List<Value> flat = valuesAsWritten(
                line,
                fields.stream().map(field -> new Field(List.of(field.name()))).toList());
        return nested == null
                ? null
                : IntStream.range(0, fields.size())
                        .mapToObj(key -> (nested.get(key).kind() == Value.Kind.MISSING ? flat : nested).get(key))
                        .toList();
    }

    private static List<Value> valuesAsWritten(String line, List<Field> fields) {
        Value[] values = new Value[fields.size()];
        try (JsonParser parser = parser(line)) {
            parser.nextToken();
            boolean valid = walk(parser, new ArrayList<>(), fields, values) && parser.nextToken() == null;
            for (int key = 0; valid && key < values.length; key++) {
                if (fields.get(key).isWholeRecord() && values[key].kind() == Value.Kind.COMPOUND) {
                    values[key] = Reading.value(Value.Kind.TEXT, line.trim());
                }
            }
            return valid ? List.of(values) : null;
        } catch (JacksonException _) {
            return null;
        }
    }

    /** Records the values at and below a path. If a name is repeated, the last one wins. */
    private static boolean walk(JsonParser parser, List<String> path, List<Field> fields, Value[] values) {
        JsonToken token = parser.currentToken();
        for (int key = 0; key < values.length; key++) {
            List<String> wanted = fields.get(key).path();
            if (wanted.size() >= path.size() && wanted.subList(0, path.size()).equals(path)) {
                values[key] = wanted.size() == path.size() ? value(parser) : new Value();
            }
        }
        if (token.isScalarValue()) {
            return !token.isNumeric()
                    || !JACKSONS_OWN_NUMBER.matcher(parser.getString()).matches();
        }
        boolean valid = path.size() < DEEPEST_NESTING;
        for (int index = 0; valid && !parser.nextToken().isStructEnd(); index++) {
            path.add(token == JsonToken.START_OBJECT ? parser.currentName() : Integer.toString(index));
            if (token == JsonToken.START_OBJECT) {
                parser.nextToken();
            }
            valid = walk(parser, path, fields, values);
            path.removeLast();
        }
        return valid;
    }

    private static Value value(JsonParser parser) {
        Value.Kind kind = switch (parser.currentToken()) {
            case START_OBJECT, START_ARRAY -> Value.Kind.COMPOUND;
            case VALUE_NULL -> Value.Kind.NULL;
            case VALUE_STRING -> Value.Kind.TEXT;
            default -> Value.Kind.LITERAL;
        };
        return Reading.value(
                kind,
                parser.getString().codePoints().mapToObj(JsonOracle::bytes).collect(Collectors.joining()));
    }

    private static JsonParser parser(String text) {
        char[] characters = text.toCharArray();
        for (int at = 0; at < characters.length; at++) {
            characters[at] += (char) (characters[at] < 0x80 ? 0 : RAW_BYTES);
        }
        return JACKSON.createParser(ObjectReadContext.empty(), characters);
    }

    /** The text in UTF-8, with a lone surrogate encoded like any other code point. */
    private static String bytes(int point) {
        if ((point & ~0xFF) == RAW_BYTES) {
            return Character.toString(point - RAW_BYTES);
        }
        return Character.getType(point) == Character.SURROGATE
                ? "\355" + (char) (0x80 | point >> 6 & 0x3F) + (char) (0x80 | point & 0x3F)
                : new String(Character.toString(point).getBytes(UTF_8), ISO_8859_1);
    }
}
