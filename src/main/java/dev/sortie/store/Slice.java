package dev.sortie.store;

import java.io.Serializable;

/** The frames of a run between two marks. */
public record Slice(Run run, Mark from, Mark to) implements Serializable {
    public Mark extent() {
        return to.minus(from);
    }
}
