package dev.sortie.record.inference;

import dev.sortie.record.key.Field;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;

/** Finds the array of records inside a JSON envelope such as <code>{"data": [...]}</code>, which may be truncated. */
final class EnvelopeSearch {
    private static final JsonFactory JSON = new JsonFactory();

    /** Records are not looked for below this depth, which bounds the work for each token. */
    private static final int MAX_DEPTH = 16;

    private EnvelopeSearch() {}

    /**
     * The path of the first array whose elements have the field {@code key}, or null. If the object has that field itself,
     * it may be a record; an array then counts only if it has several elements and the input is not declared as NDJSON.
     */
    static @Nullable Field findRoot(InputStream object, Field key, boolean declaredAsLines) {
        Field root = null;
        boolean several = false;
        boolean hasKeyItself = key.isWholeRecord();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), object)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                TokenStreamContext context = parser.streamReadContext();
                if (token == JsonToken.PROPERTY_NAME || token.isStructEnd() || context.getNestingDepth() > MAX_DEPTH) {
                    continue;
                }
                List<TokenStreamContext> steps = stepsTo(token.isStructStart() ? context.getParent() : context);
                hasKeyItself |= matchesKey(steps, key);
                int array = (int)
                        steps.stream().takeWhile(TokenStreamContext::inObject).count();
                if (array < steps.size() && matchesKey(steps.subList(array + 1, steps.size()), key)) {
                    boolean later = steps.get(array).getCurrentIndex() > 0;
                    if (root == null || (later && !several)) {
                        root = new Field(path(steps.subList(0, array)));
                        several = later;
                    }
                }
            }
        } catch (JacksonException _) {
            // Either the sample ends here, or the scanner will report the syntax error with its line.
        }
        return !hasKeyItself || (several && !declaredAsLines) ? root : null;
    }

    private static List<TokenStreamContext> stepsTo(TokenStreamContext innermost) {
        return Stream.iterate(innermost, step -> !step.inRoot(), TokenStreamContext::getParent)
                .toList()
                .reversed();
    }

    private static List<String> path(List<TokenStreamContext> steps) {
        return steps.stream()
                .map(step -> step.inObject() ? step.currentName() : String.valueOf(step.getCurrentIndex()))
                .toList();
    }

    /** Whether {@code steps}, joined by dots, equal the key's name. The length test avoids joining long names. */
    private static boolean matchesKey(List<TokenStreamContext> steps, Field key) {
        List<String> path = path(steps);
        String name = key.name();
        return path.stream().mapToInt(String::length).sum() <= name.length()
                && String.join(".", path).equals(name);
    }
}
