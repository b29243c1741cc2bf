/**
 * The catalog: which jobs exist, where their runs lie, and which replicas there are.
 *
 * <p>It is a deterministic state machine. Every replica applies the same {@link dev.sortie.job.catalog.Command}s in the same
 * order to its own {@link dev.sortie.job.catalog.CatalogState}, and so reaches the same state. Applying a command reads no
 * clock, no setting and no disk: what it needs of those is in the command. Three invariants follow from the rules:
 *
 * <ol>
 *   <li>A command takes effect at most once. It carries its session and a sequence number, and a repeat is answered from
 *       the session's earlier outcome (Ongaro, <i>Consensus: Bridging Theory and Practice</i>, section 6.3).
 *   <li>Only the attempt that a job lists can change that part. One that was given up for lost can never commit, however
 *       late its command arrives.
 *   <li>A run is listed only after its copies are synced, and a file is deleted only after a committed state has ceased to
 *       list both it and the attempt that wrote it.
 * </ol>
 *
 * <p>For example, replica A begins part 2 and is paused. The leader abandons A's attempt, the client sends the part to B,
 * and B's attempt is accepted. When A wakes, its {@code Accept} names an attempt that the job does not list, and is refused.
 * A's runs then belong to no job and no attempt, and A deletes them.
 */
@NullMarked
package dev.sortie.job.catalog;

import org.jspecify.annotations.NullMarked;
