package dev.sortie.engine.run;

/** The frames of a run in {@code [from, to)}. */
public record RunSlice(Run run, RunOffset from, RunOffset to) {
    public RunOffset extent() {
        return to.minus(from);
    }
}
