package dev.sortie.benchmark.workloads;

/** A set of workloads that {@code --only} can select by one name. The report gives a geometric mean for each. */
public enum WorkloadGroup {
    CORE,
    TYPES,
    FORMATS,
    SHAPES
}
