/** Runs: immutable, checksummed files of sorted frames. */
@NullMarked
package dev.sortie.engine.run;

import org.jspecify.annotations.NullMarked;
