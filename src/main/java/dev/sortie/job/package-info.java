/**
 * A job's life.
 *
 * <p>An upload is an attempt at one part. It is entered in the {@link dev.sortie.job.catalog catalog}, sorts the part into runs,
 * has those synced on as many replicas as the job asks for, and only then commits them. The caller hears of it after that.
 *
 * <p>Where the work is done and the runs lie is behind {@link dev.sortie.job.Replicas}.
 */
@NullMarked
package dev.sortie.job;

import org.jspecify.annotations.NullMarked;
