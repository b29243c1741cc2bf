package dev.sortie.record.format.json;

import dev.sortie.runtime.memory.Swar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A template of an NDJSON line: the braces, names, colons and commas between its values. Most lines of a file share one,
 * and comparing bytes is much faster than parsing them, so only the values remain to be validated.
 *
 * <p>A shape is a list of steps, each a fixed text followed by a value. The line {@code {"id":7,"name":"x"}} has three. The
 * texts of the first two run up to the colons, and the last is the closing brace and the line end, with no value.
 */
final class JsonShape {
    /** No shape is learnt from a longer line, which is mostly values and would be costly to keep. */
    static final int MAX_LINE_LENGTH = 16 << 10;

    final Step[] steps;

    /** The steps whose values are those of keys. */
    final Step[] keySteps;

    /** A fixed text, with the path and depth of the value that follows it. */
    static final class Step {
        final @Nullable JsonPaths paths;
        final int depth;
        final int length;

        /** The value is {@code [from, to)} in the line that is being matched. */
        int from;

        int to;

        /** The first 16 bytes of the text. Most texts are no longer, and are compared without a loop. */
        private final long first;

        private final long firstMask;
        private final long second;
        private final long secondMask;
        private final byte[] text;

        private Step(byte[] line, int from, int to, @Nullable JsonPaths paths, int depth) {
            this.paths = paths;
            this.depth = depth;
            this.length = to - from;
            this.text = Arrays.copyOfRange(line, from, to);
            this.firstMask = mask(length);
            this.secondMask = mask(length - Long.BYTES);
            this.first = Swar.get(line, from);
            this.second = Swar.get(line, from + Long.BYTES);
        }

        private static long mask(int bytes) {
            return bytes >= Long.BYTES ? -1 : (1L << (Byte.SIZE * Math.max(0, bytes))) - 1;
        }

        boolean matchesAt(byte[] bytes, int at) {
            long differing = ((Swar.get(bytes, at) ^ first) & firstMask)
                    | ((Swar.get(bytes, at + Long.BYTES) ^ second) & secondMask);
            for (int done = 2 * Long.BYTES; done < length && differing == 0; done += Long.BYTES) {
                int offset = Math.min(done, length - Long.BYTES);
                differing = Swar.get(bytes, at + offset) ^ Swar.get(text, offset);
            }
            return differing == 0;
        }
    }

    /** Builds the shape of one line. */
    static final class Learner {
        private final List<Step> steps = new ArrayList<>();
        private final Set<JsonPaths> visited = new HashSet<>();
        private final byte[] line;
        private int textStart;
        private boolean repeatsName;

        Learner(byte[] line, int start) {
            this.line = line;
            this.textStart = start;
        }

        /** Records a member that lies on some key's path, to detect repeated names. */
        void visit(JsonPaths paths) {
            repeatsName |= !visited.add(paths);
        }

        void addValue(int from, int to, @Nullable JsonPaths paths, int depth) {
            steps.add(new Step(line, textStart, from, paths, depth));
            textStart = to;
        }

        /** The shape of the line that ends at {@code end}; null if the line repeats a name on a key's path. */
        @Nullable
        JsonShape finish(int end) {
            addValue(end, end, null, 0);
            return repeatsName ? null : new JsonShape(steps);
        }
    }

    private JsonShape(List<Step> steps) {
        this.steps = steps.toArray(Step[]::new);
        this.keySteps = steps.stream()
                .filter(step -> step.paths != null && step.paths.keys.length > 0)
                .toArray(Step[]::new);
    }

    /**
     * Matches steps from {@code firstStep} on while their values are simple strings, numbers or literals, and returns the
     * index of the first step left. It is a separate method without calls, so that the JIT keeps its variables in
     * registers.
     */
    int skim(byte[] bytes, int firstStep, int from) {
        Step[] all = steps;
        int at = from;
        int index = firstStep;
        for (; index < all.length - 1 && all[index].matchesAt(bytes, at); index++) {
            Step step = all[index];
            at += step.length;
            step.from = at;
            byte first = bytes[at];
            at = first == '"'
                    ? JsonTokens.plainStringEnd(bytes, at)
                    : first <= '9' ? JsonTokens.plainNumberEnd(bytes, at) : JsonTokens.plainWordEnd(bytes, at);
            if (at < 0) {
                break;
            }
            step.to = at;
        }
        return index;
    }
}
