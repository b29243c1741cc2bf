/** The errors of all layers. To add one, declare an {@code ErrorCode} and throw {@code code.because(detail)}. */
@NullMarked
package dev.sortie.runtime.error;

import org.jspecify.annotations.NullMarked;
