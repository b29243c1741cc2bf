/** The work that one replica does for a job, whichever replica has asked for it. */
@NullMarked
package dev.sortie.job.task;

import org.jspecify.annotations.NullMarked;
