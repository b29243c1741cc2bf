package dev.sortie.record.format;

import dev.sortie.record.key.Field;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the paths in a JSON record, for a message that offers them. */
public final class FieldNames {
    /** How many names a message lists. */
    public static final int MOST = 50;

    private static final int DEEPEST = 4;
    private static final int LONGEST_STEP = 100;

    private final int most;
    private final List<String> path = new ArrayList<>();
    private final Set<String> names = new LinkedHashSet<>();

    public FieldNames(int most) {
        this.most = most;
    }

    /** Notes a step into a value at this depth, where the record's own members are at 1. */
    public void enter(int depth, String step) {
        if (depth <= DEEPEST && names.size() < most) {
            path.subList(depth - 1, path.size()).clear();
            path.add(step.substring(0, Math.min(step.length(), LONGEST_STEP)));
            names.add(new Field(path).toString());
        }
    }

    public List<String> list() {
        return List.copyOf(names);
    }
}
