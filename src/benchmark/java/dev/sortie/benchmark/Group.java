package dev.sortie.benchmark;

/** Workloads that {@code --only} can name together, and that have a mean of their own. */
enum Group {
    CORE,
    TYPES,
    FORMATS,
    SHAPES
}
