/**
 * Moves records between replicas.
 *
 * <p>An upload is distributed block by block. Jet starts a task on each replica that takes part, which pulls its blocks from
 * the one that receives the upload, sorts them into runs, has those copied, and reports. For a download, each holder merges
 * its runs for the wanted slices, and the replica that answers merges those streams with its own runs. If a holder fails, that
 * merge starts again on the other copies, from where it had got to.
 */
@NullMarked
package dev.sortie.cluster.exchange;

import org.jspecify.annotations.NullMarked;
