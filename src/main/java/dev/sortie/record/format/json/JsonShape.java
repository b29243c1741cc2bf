package dev.sortie.record.format.json;

import dev.sortie.runtime.memory.Swar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The text that stands between the values of one checked line: braces, names, colons and commas. The lines of a file
 * mostly share it, and comparing it is much quicker than parsing it, so only the values are left to be checked.
 *
 * <p>A shape is a row of steps. Each is some fixed text and then a value, except the last, which ends the line.
 */
final class JsonShape {
    /** Longer lines are mostly values, and would make a shape that is costly to keep. */
    static final int LONGEST_LINE = 16 << 10;

    final Step[] steps;

    /** The steps whose values are those of keys. */
    final Step[] keySteps;

    /** Fixed text, and the place in the record of the value that follows it. */
    static final class Step {
        final @Nullable JsonPaths paths;
        final int depth;
        final int length;

        /** Where the value lies in the line that is being matched. */
        int from;

        int to;

        /** Most texts fit two words, which are compared without a loop. */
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

        boolean standsAt(byte[] bytes, int at) {
            long differing = ((Swar.get(bytes, at) ^ first) & firstMask)
                    | ((Swar.get(bytes, at + Long.BYTES) ^ second) & secondMask);
            for (int done = 2 * Long.BYTES; done < length && differing == 0; done += Long.BYTES) {
                int offset = Math.min(done, length - Long.BYTES);
                differing = Swar.get(bytes, at + offset) ^ Swar.get(text, offset);
            }
            return differing == 0;
        }
    }

    /** Takes down the shape of one line. */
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

        /** Notes that the walk has come to a member which some key's path leads to. */
        void visit(JsonPaths paths) {
            repeatsName |= !visited.add(paths);
        }

        void addValue(int from, int to, @Nullable JsonPaths paths, int depth) {
            steps.add(new Step(line, textStart, from, paths, depth));
            textStart = to;
        }

        /** The shape, up to the end of the line end; null if a repeated name makes its values no guide to the keys. */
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
     * Goes through the steps from one on, as long as their values are of the commonest kinds, and gives the first that is
     * left. It is a method of its own so that it makes no call, which would cost it its registers.
     */
    int skim(byte[] bytes, int firstStep, int from) {
        Step[] all = steps;
        int at = from;
        int index = firstStep;
        for (; index < all.length - 1 && all[index].standsAt(bytes, at); index++) {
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
