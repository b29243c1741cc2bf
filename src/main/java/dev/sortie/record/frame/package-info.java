/** The frame: a record with its sort key, in the one layout used in memory, in runs and between replicas. */
@NullMarked
package dev.sortie.record.frame;

import org.jspecify.annotations.NullMarked;
