package dev.sortie.record.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.format.Block;
import dev.sortie.runtime.error.Problem;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the array that {@code root} names, by tracking the JSON around it byte by byte. The input may be several documents,
 * such as the pages of an API, and each must have the array. Outside the array, only the balance of brackets and quotes is
 * validated.
 */
final class JsonEnvelope {
    /** A Unicode escape takes up to six bytes for one byte of UTF-8. */
    private static final int MAX_ESCAPE_LENGTH = 6;

    private final List<String> path;
    private final int maxNameLength;
    private final ByteArrayOutputStream name = new ByteArrayOutputStream();

    /** For each open container on the path: the index of its current element, or -1 if it is an object. */
    private final int[] indexes;

    private long depth;

    /** The number of open objects and arrays, from the outermost, that lie on the path. */
    private int matched;

    /** Whether the current member or element of the innermost matched container is {@code path[matched - 1]}. */
    private boolean atNextStep;

    private boolean inString;
    private boolean escaped;
    private boolean found;

    enum Event {
        NONE,
        ARRAY_STARTS,
        /** A document has ended without the array. */
        ARRAY_MISSING,
        /** The byte is outside any object or array. */
        MALFORMED
    }

    JsonEnvelope(List<String> path) {
        this.path = path;
        this.indexes = new int[path.size()];
        this.maxNameLength = MAX_ESCAPE_LENGTH * String.join("", path).getBytes(UTF_8).length + 2;
    }

    /** Consumes the next byte outside the array of records. The caller skips white space between tokens. */
    Event take(byte character) {
        if (inString) {
            takeInString(character);
            return Event.NONE;
        }
        if (character == '{' || character == '[') {
            return open(character);
        }
        if (depth == 0) {
            return Event.MALFORMED;
        }
        boolean onPath = depth == matched;
        if (character == '"') {
            inString = true;
            name.reset();
            name.write(character);
        } else if (character == '}' || character == ']') {
            matched -= onPath ? 1 : 0;
            atNextStep = false;
            return --depth == 0 && !found ? Event.ARRAY_MISSING : Event.NONE;
        } else if (character == ':' && onPath) {
            atNextStep = nameIs(path.get(matched - 1));
        } else if (character == ',' && onPath) {
            atNextStep = indexes[matched - 1] >= 0 && isStep(++indexes[matched - 1]);
        }
        return Event.NONE;
    }

    private Event open(byte bracket) {
        found &= depth > 0;
        boolean onPath = depth == 0 || (depth == matched && atNextStep);
        atNextStep = false;
        if (onPath && matched == path.size() && bracket == '[') {
            found = true;
            return Event.ARRAY_STARTS;
        }
        depth++;
        if (onPath && matched < path.size()) {
            indexes[matched++] = bracket == '[' ? 0 : -1;
            atNextStep = bracket == '[' && isStep(0);
        }
        return Event.NONE;
    }

    private boolean isStep(int index) {
        return path.get(matched - 1).equals(String.valueOf(index));
    }

    private void takeInString(byte character) {
        if (name.size() <= maxNameLength) {
            name.write(character);
        }
        inString = escaped || character != '"';
        escaped = !escaped && character == '\\';
    }

    private boolean nameIs(String step) {
        byte[] quoted = Arrays.copyOf(name.toByteArray(), name.size() + Block.PADDING);
        byte[] text = new byte[name.size()];
        return quoted[0] == '"'
                && JsonTokens.stringEnd(quoted, 0) == name.size()
                && step.equals(new String(text, 0, JsonTokens.unescape(quoted, 1, name.size() - 1, text), UTF_8));
    }

    boolean isInString() {
        return inString;
    }

    /** Whether a document has begun and not ended. */
    boolean isOpen() {
        return depth > 0;
    }

    String describeMissingArray() {
        return "The JSON has no array at " + Problem.quote(String.join(".", path)) + ", which root names.";
    }
}
