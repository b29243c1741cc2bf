/**
 * Cuts a stream into blocks of whole records, finds a record's fields, and settles the layout from the opening records.
 *
 * <p>{@link dev.sortie.record.inference.LayoutInference} runs once per job and makes every decision. After it, a {@link
 * dev.sortie.record.reader.BlockReader} reads the stream, and any number of {@link dev.sortie.record.reader.KeyExtractor}s work on
 * its blocks at once.
 */
@NullMarked
package dev.sortie.record.format;

import org.jspecify.annotations.NullMarked;
