/**
 * Decompresses inputs, converts UTF-16 and UTF-32 to UTF-8, and compresses results, all in bounded memory. To read another
 * compression format, add its magic number to {@code Codec} and its decoder to {@code Decompressor}.
 */
@NullMarked
package dev.sortie.record.codec;

import org.jspecify.annotations.NullMarked;
