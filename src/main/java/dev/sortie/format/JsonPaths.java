package dev.sortie.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.key.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The paths of all keys as one tree, so that a record is walked once for all of them. This is one of its nodes. */
final class JsonPaths {
    private final byte[] name;
    private final int index;
    private final JsonPaths[] children;

    /** The keys whose path ends here. */
    final int[] keys;

    /** The keys whose path goes on from here. They lose their value when a repeated name leads here again. */
    final int[] keysBelow;

    JsonPaths(List<Field> fields) {
        this("", 0, IntStream.range(0, fields.size()).boxed().toList(), fields);
    }

    private JsonPaths(String step, int depth, List<Integer> passing, List<Field> fields) {
        Map<String, List<Integer>> byNextStep = passing.stream()
                .filter(key -> fields.get(key).path().size() > depth)
                .collect(Collectors.groupingBy(key -> fields.get(key).path().get(depth)));
        name = step.getBytes(UTF_8);
        index = Field.index(step);
        children = byNextStep.entrySet().stream()
                .map(next -> new JsonPaths(next.getKey(), depth + 1, next.getValue(), fields))
                .toArray(JsonPaths[]::new);
        keys = passing.stream()
                .filter(key -> fields.get(key).path().size() == depth)
                .mapToInt(key -> key)
                .toArray();
        keysBelow = byNextStep.values().stream()
                .flatMap(List::stream)
                .mapToInt(key -> key)
                .toArray();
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
