/**
 * Byte streams, files and output destinations. To add a destination, implement {@link dev.sortie.io.ByteSink}, as {@link
 * dev.sortie.io.AtomicFileSink} does, and choose it in the command line's {@code CommandOutput}.
 */
@NullMarked
package dev.sortie.io;

import org.jspecify.annotations.NullMarked;
