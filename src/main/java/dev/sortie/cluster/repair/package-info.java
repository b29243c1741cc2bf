/** Copies of runs: making them, replacing those that are lost or damaged, and deleting those that nothing needs. */
@NullMarked
package dev.sortie.cluster.repair;

import org.jspecify.annotations.NullMarked;
