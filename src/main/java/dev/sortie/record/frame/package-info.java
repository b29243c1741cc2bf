/** The frame: a record with its key, as it lies in memory, in a run and on the wire. */
@NullMarked
package dev.sortie.record.frame;

import org.jspecify.annotations.NullMarked;
