/**
 * Counters, timers, and the job id on log lines. To add a counter, declare it in {@code Count} and call {@code
 * Metrics.add}; the {@code server.metrics} package publishes every constant.
 */
@NullMarked
package dev.sortie.runtime.metrics;

import org.jspecify.annotations.NullMarked;
