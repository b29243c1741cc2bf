/**
 * A job's life. A job is a {@link dev.sortie.job.Manifest} and the runs that it names; its result is never written.
 *
 * <p>An upload is an attempt at one part. It sorts the part into runs, syncs them, and only then commits them to the
 * manifest, which is synced before the caller hears of it. Runs that no manifest names are never read, and are removed.
 *
 * <p>Where manifests and runs lie is behind two seams, {@link dev.sortie.job.Catalogue} and {@link
 * dev.sortie.job.Replicas}. A lone replica is their smallest case.
 */
@NullMarked
package dev.sortie.job;

import org.jspecify.annotations.NullMarked;
