package dev.sortie.record.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.record.key.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A node in the trie of all keys' paths, with which one pass over a record finds every key.
 *
 * <p>A member name may contain dots, so the key {@code a.b} matches both {@code {"a":{"b":1}}} and {@code {"a.b":1}}. Each
 * such variant has a <em>slot</em> for its value. Slot i is the nested variant of key i; the other variants follow.
 */
final class JsonPaths {
    /** A path of n steps has 2^(n-1) variants. A longer path than this gets only two: fully nested and fully flat. */
    private static final int MAX_STEPS_TO_COMBINE = 5;

    private final byte[] name;
    private final int index;
    private final JsonPaths[] children;

    /** The slots whose path ends here. */
    final int[] keys;

    /** The slots whose path continues below this node. A repeated member name clears them, because the last one counts. */
    final int[] keysBelow;

    /** One variant of the path of key number {@code key}. */
    record Slot(int key, List<String> path) {}

    JsonPaths(List<Slot> slots) {
        this("", 0, IntStream.range(0, slots.size()).boxed().toList(), slots);
    }

    private JsonPaths(String step, int depth, List<Integer> passing, List<Slot> slots) {
        Map<String, List<Integer>> byNextStep = passing.stream()
                .filter(key -> slots.get(key).path().size() > depth)
                .collect(Collectors.groupingBy(key -> slots.get(key).path().get(depth)));
        name = step.getBytes(UTF_8);
        index = Field.index(step);
        children = byNextStep.entrySet().stream()
                .map(next -> new JsonPaths(next.getKey(), depth + 1, next.getValue(), slots))
                .toArray(JsonPaths[]::new);
        keys = passing.stream()
                .filter(key -> slots.get(key).path().size() == depth)
                .mapToInt(key -> key)
                .toArray();
        keysBelow = byNextStep.values().stream()
                .flatMap(List::stream)
                .mapToInt(key -> key)
                .toArray();
    }

    /** All slots for these keys. If a record matches several slots of a key, the first wins. */
    static List<Slot> slotsOf(List<Field> fields) {
        List<Slot> slots = new ArrayList<>();
        for (int key = 0; key < fields.size(); key++) {
            slots.add(new Slot(key, fields.get(key).path()));
        }
        for (int key = 0; key < fields.size(); key++) {
            List<String> path = fields.get(key).path();
            if (path.size() > MAX_STEPS_TO_COMBINE) {
                slots.add(new Slot(key, List.of(String.join(".", path))));
                continue;
            }
            for (int dots = 1; 2 * dots < 1 << path.size(); dots++) {
                slots.add(new Slot(key, joined(path, dots)));
            }
        }
        return slots;
    }

    /** The path with step i + 1 joined to step i by a dot, wherever bit i is set. */
    private static List<String> joined(List<String> path, int dots) {
        List<String> steps = new ArrayList<>(List.of(path.getFirst()));
        for (int step = 1; step < path.size(); step++) {
            boolean joins = (dots >> (step - 1) & 1) != 0;
            steps.add(joins ? steps.removeLast() + "." + path.get(step) : path.get(step));
        }
        return steps;
    }

    @Nullable
    JsonPaths member(byte[] bytes, int from, int to) {
        for (JsonPaths child : children) {
            if (child.name.length == to - from && Arrays.equals(child.name, 0, to - from, bytes, from, to)) {
                return child;
            }
        }
        return null;
    }

    @Nullable
    JsonPaths element(int position) {
        for (JsonPaths child : children) {
            if (child.index == position) {
                return child;
            }
        }
        return null;
    }
}
