package dev.sortie.benchmark.workloads;

/** Workloads that {@code --only} can name together, and that have a mean of their own. */
public enum WorkloadGroup {
    CORE,
    TYPES,
    FORMATS,
    SHAPES
}
