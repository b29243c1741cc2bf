/** Immutable values that describe a job. A job is a manifest and its runs; the result is merged on each read. */
@NullMarked
package dev.sortie.job.model;

import org.jspecify.annotations.NullMarked;
