/** Brings the jobs of format 1, in which each had a manifest file on every replica, into the catalog. */
@NullMarked
package dev.sortie.cluster.upgrade;

import org.jspecify.annotations.NullMarked;
