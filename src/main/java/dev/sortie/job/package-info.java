/**
 * Jobs: sorts whose results are stored, and can be read later from any replica.
 *
 * <p>An upload is an attempt at one part. It registers in the {@link dev.sortie.job.catalog catalog}, sorts the part
 * into runs, syncs those on as many replicas as the job asks for, and commits them. Only then is it acknowledged.
 *
 * <p>{@link dev.sortie.job.Replicas} hides where the work is done and where the runs are stored.
 */
@NullMarked
package dev.sortie.job;

import org.jspecify.annotations.NullMarked;
