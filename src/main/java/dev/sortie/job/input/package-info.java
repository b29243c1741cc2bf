/**
 * Reads several files as one input, for jobs and the command line.
 *
 * <p>The files of a job are numbered as one sequence of bytes, which {@link dev.sortie.job.input.SplitPlanner} cuts into
 * a range for each sort task. The part of a range that lies in one file is a {@link dev.sortie.job.input.Split}.
 *
 * <p>In quoted CSV, no bytes near a cut can prove that it lies between two records: a cell may hold lines that look
 * like rows. So a cut is a guess. A task sorts only the whole records of its range, and reports where they end. If the
 * first task ends where the second began, the second began at a record, and so on by induction. If not, the second is
 * run again from there. For {@code 1,"a⏎2,b"⏎3,c⏎} cut after the first line, the first task finds no whole record
 * and ends at 0, and the second starts again at 0. Whatever error it had met at {@code 2,b"} is forgotten.
 */
@NullMarked
package dev.sortie.job.input;

import org.jspecify.annotations.NullMarked;
