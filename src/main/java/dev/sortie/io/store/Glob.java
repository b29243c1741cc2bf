package dev.sortie.io.store;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A pattern of paths. {@code *} matches any characters within a segment, and {@code **} also across segments. A final
 * {@code /} matches all files below. A name that starts with {@code _} or {@code .} is matched only by a segment that
 * starts so too, because writers such as Spark give those names to markers and unfinished files. As in Spark, the
 * directory of a partition, such as {@code _id=7}, is not among them.
 *
 * <p>It is matched as a nondeterministic automaton over segments: a regular expression could take exponential time.
 */
public final class Glob {
    private static final String ANY_DEPTH = "**";

    private final String prefix;
    private final List<String> segments = new ArrayList<>();

    public Glob(String pattern) {
        String whole = StorePath.namesDirectory(pattern) ? pattern + ANY_DEPTH : pattern;
        this.prefix = whole.contains("*") ? whole.substring(0, whole.indexOf('*')) : whole;
        for (String segment : whole.substring(directory().length()).split("/", -1)) {
            if (segment.lastIndexOf(ANY_DEPTH) > 0) {
                throw ErrorCode.INVALID_PARAMETER.because(
                        "In the pattern " + Problem.quote(pattern) + ", ** must start a segment, as in logs/**/*.csv.");
            }
            // **.csv is short for **/*.csv.
            if (segment.startsWith(ANY_DEPTH)) {
                segments.add(ANY_DEPTH);
            }
            if (!segment.equals(ANY_DEPTH)) {
                segments.add(segment);
            }
        }
        if (segments.getLast().equals(ANY_DEPTH)) {
            segments.add("*");
        }
    }

    /** Whether {@code path} stands for any number of files, rather than for one. */
    public static boolean isPattern(String path) {
        return path.contains("*") || StorePath.namesDirectory(path);
    }

    /** What every match starts with. */
    public String prefix() {
        return prefix;
    }

    /** The deepest directory that holds every match. */
    public String directory() {
        return prefix.substring(0, prefix.lastIndexOf('/') + 1);
    }

    /** Whether a match can lie in a subdirectory of {@link #directory}. */
    public boolean isRecursive() {
        return segments.size() > 1;
    }

    public boolean matches(String file) {
        return !file.endsWith("/") && statesAfter(file).get(segments.size());
    }

    /** Whether a match can lie below {@code subdirectory}, whose path ends with a slash. */
    public boolean mayMatchBelow(String subdirectory) {
        int first = statesAfter(subdirectory).nextSetBit(0);
        return first >= 0 && first < segments.size();
    }

    /** Bit i is set if the first i segments of the pattern can match all of {@code path}. */
    private BitSet statesAfter(String path) {
        BitSet states = new BitSet();
        if (path.startsWith(prefix)) {
            enter(states, 0);
            for (String name :
                    path.substring(directory().length()).replaceFirst("/$", "").split("/", -1)) {
                states = step(states, name);
            }
        }
        return states;
    }

    private BitSet step(BitSet states, String name) {
        BitSet next = new BitSet();
        states.stream()
                .filter(state -> state < segments.size() && matchesName(segments.get(state), name))
                .forEach(state -> enter(next, segments.get(state).equals(ANY_DEPTH) ? state : state + 1));
        return next;
    }

    private void enter(BitSet states, int state) {
        states.set(state);
        if (state < segments.size() && segments.get(state).equals(ANY_DEPTH)) {
            enter(states, state + 1);
        }
    }

    private static boolean matchesName(String segment, String name) {
        boolean hidden = (name.startsWith("_") && !name.contains("=")) || name.startsWith(".");
        if (hidden && segment.charAt(0) != name.charAt(0)) {
            return false;
        }
        String[] literals = segment.split("\\*", -1);
        if (literals.length == 1 || !name.startsWith(literals[0])) {
            return name.equals(segment);
        }
        int at = literals[0].length();
        for (int index = 1; index < literals.length - 1 && at >= 0; index++) {
            int found = name.indexOf(literals[index], at);
            at = found < 0 ? -1 : found + literals[index].length();
        }
        return at >= 0 && name.substring(at).endsWith(literals[literals.length - 1]);
    }
}
