/** Infers the format, the header and the key types from a sample, once for each input. */
@NullMarked
package dev.sortie.record.inference;

import org.jspecify.annotations.NullMarked;
