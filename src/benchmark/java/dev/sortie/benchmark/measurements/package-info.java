/**
 * The timing code. {@link WorkloadRunner} compares competitors on a workload, and each {@link Measurement} times one
 * aspect of Sortie itself. To add one, write a class that reports to a {@link FigureSink} and add a constant to
 * {@link Measurement}.
 */
package dev.sortie.benchmark.measurements;
