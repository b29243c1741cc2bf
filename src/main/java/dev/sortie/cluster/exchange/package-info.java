/**
 * Moves records between replicas.
 *
 * <p>An upload is distributed block by block. Jet starts a task on each worker, which pulls blocks from the replica
 * that receives the upload, sorts them into runs, has the runs copied, and reports back. For a download, each holder
 * merges the requested slices of its runs, and the serving replica merges those streams with its own runs. If a holder
 * fails, the merge resumes at the same byte on other copies.
 */
@NullMarked
package dev.sortie.cluster.exchange;

import org.jspecify.annotations.NullMarked;
