package dev.sortie.record.inference;

import dev.sortie.record.key.Field;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;

/** Looks through a JSON object, as far as it is well-formed and not cut off, for the array that holds the records. */
final class EnvelopeSearch {
    private static final JsonFactory JSON = new JsonFactory();

    /** Records are not looked for below this depth, which bounds the work for each token. */
    private static final int MAX_DEPTH = 16;

    private EnvelopeSearch() {}

    /**
     * The path of the first array whose elements have the key's field, or null. An object that has the field itself is a
     * plausible record, so then the array must have several elements, and the input must not be declared as NDJSON.
     */
    static @Nullable Field findRoot(InputStream object, Field key, boolean declaredAsLines) {
        Field root = null;
        boolean several = false;
        boolean hasKeyItself = key.isWholeRecord();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), object)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.PROPERTY_NAME || token.isStructEnd()) {
                    continue;
                }
                TokenStreamContext context = parser.streamReadContext();
                if (context.getNestingDepth() > MAX_DEPTH) {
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
            // The sample ends here, or the scanner will report the fault with its line.
        }
        return !hasKeyItself || (several && !declaredAsLines) ? root : null;
    }

    private static List<TokenStreamContext> stepsTo(TokenStreamContext innermost) {
        List<TokenStreamContext> steps = new ArrayList<>();
        for (TokenStreamContext step = innermost; !step.inRoot(); step = step.getParent()) {
            steps.add(step);
        }
        return steps.reversed();
    }

    private static List<String> path(List<TokenStreamContext> steps) {
        return steps.stream()
                .map(step -> step.inObject() ? step.currentName() : String.valueOf(step.getCurrentIndex()))
                .toList();
    }

    /** Whether the steps, joined by dots, are the key's name. Long names are not copied to find that they are not. */
    private static boolean matchesKey(List<TokenStreamContext> steps, Field key) {
        List<String> path = path(steps);
        String name = key.name();
        return path.stream().mapToInt(String::length).sum() <= name.length()
                && String.join(".", path).equals(name);
    }
}
