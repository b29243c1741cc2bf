/** Counting and sharing what callers use. */
@NullMarked
package dev.sortie.runtime.caller;

import org.jspecify.annotations.NullMarked;
