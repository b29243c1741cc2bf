package dev.sortie.record.format;

import dev.sortie.record.key.Field;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects the member paths of a JSON record, for the preview and for the error about an unknown field. */
public final class FieldNames {
    /** The maximum number of names in an error message. */
    public static final int MAX_LISTED = 50;

    private static final int MAX_DEPTH = 4;
    private static final int MAX_STEP_LENGTH = 100;

    private final int max;
    private final List<String> path = new ArrayList<>();
    private final Set<String> names = new LinkedHashSet<>();

    public FieldNames(int max) {
        this.max = max;
    }

    /** Records a member or element named {@code step}. The record's own members have depth 1. */
    public void enter(int depth, String step) {
        if (depth <= MAX_DEPTH && names.size() < max) {
            path.subList(depth - 1, path.size()).clear();
            path.add(step.substring(0, Math.min(step.length(), MAX_STEP_LENGTH)));
            names.add(new Field(path).toString());
        }
    }

    public List<String> list() {
        return List.copyOf(names);
    }
}
