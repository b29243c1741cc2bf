/**
 * Stores: the volumes and buckets that jobs read and write. To add a kind of store, implement {@link
 * dev.sortie.io.store.Store} and {@link dev.sortie.io.store.Destination}, as {@code io.volume} and {@code io.s3} do.
 *
 * <p>A path is relative to its store, with {@code /} between its segments. A directory's path ends with {@code /}, and
 * the root's is empty. Failures are thrown as {@code ProblemException}, by streams too, and name the file.
 */
@NullMarked
package dev.sortie.io.store;

import org.jspecify.annotations.NullMarked;
