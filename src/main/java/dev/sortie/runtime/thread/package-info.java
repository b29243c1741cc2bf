/** Parallel work with ordered output. Encoding, sorting, merging and compression all run on it. */
@NullMarked
package dev.sortie.runtime.thread;

import org.jspecify.annotations.NullMarked;
