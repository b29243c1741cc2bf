/**
 * The in-memory sort. Frames are appended to a {@link dev.sortie.engine.sort.SortBuffer} in input order and never move. What is
 * sorted are 16-byte entries, each a piece of a key and the offset of its frame; each record is then copied once, on
 * its way out. Small ties between entries are broken only then, when their frames are in the cache anyway.
 */
@NullMarked
package dev.sortie.engine.sort;

import org.jspecify.annotations.NullMarked;
