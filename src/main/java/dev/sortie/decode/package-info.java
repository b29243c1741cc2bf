/**
 * Streams that bring a body into the one shape that the scanners read: unpacked, in UTF-8, and with a JSON value a line.
 * Each takes bounded memory and is used by one thread at a time.
 */
@NullMarked
package dev.sortie.decode;

import org.jspecify.annotations.NullMarked;
