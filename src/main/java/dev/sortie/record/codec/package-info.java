/**
 * Streams that bring a body into the one shape that the scanners read: decompressed, in UTF-8, and with a JSON value a line.
 * Each takes bounded memory and is used by one thread at a time. {@link dev.sortie.io.BulkInputStream} is their base,
 * and that of the streams that later packages lay around them.
 */
@NullMarked
package dev.sortie.record.codec;

import org.jspecify.annotations.NullMarked;
