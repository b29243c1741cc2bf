/**
 * What an operator sees of the work: this process's counts and times, and the job that a log line is about. The web
 * package publishes the numbers, and {@code docs/monitoring.md} explains them.
 */
@NullMarked
package dev.sortie.runtime.metrics;

import org.jspecify.annotations.NullMarked;
