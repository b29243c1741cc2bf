/** What is known of a job, as immutable values. A job is a manifest and the runs that it names; its result is never written. */
@NullMarked
package dev.sortie.job.model;

import org.jspecify.annotations.NullMarked;
