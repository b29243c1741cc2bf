/**
 * What is sorted and by which keys, and the cache of input files. To add a workload, add a constant to
 * {@link Workload}. A new {@link SortKey.Type} also needs a case in each competitor and in the verifier.
 */
package dev.sortie.benchmark.workloads;
