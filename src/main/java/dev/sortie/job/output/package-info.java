/**
 * Writes a result to a store, as one file or as a directory of files, for jobs and the command line.
 *
 * <p>Where a file ends depends on the sorted records alone, so the files are the same on any number of replicas. {@link
 * dev.sortie.job.output.SplitFileWriter} finds those ends as the records pass. To let several replicas write at once,
 * {@link dev.sortie.job.output.OutputPlanner} finds the same ends beforehand, by selection across the runs.
 */
@NullMarked
package dev.sortie.job.output;

import org.jspecify.annotations.NullMarked;
