package dev.sortie.store;

/** The frames of a run between two marks. */
public record Slice(Run run, Mark from, Mark to) {
    public Mark extent() {
        return to.minus(from);
    }
}
