/**
 * Cuts a stream into blocks of whole records, finds a record's fields, and settles the layout from the opening records.
 *
 * <p>{@link dev.sortie.format.LayoutSurvey} runs once per job and makes every decision. After it, a {@link
 * dev.sortie.format.BlockCutter} reads the stream, and any number of {@link dev.sortie.format.KeyExtractor}s work on
 * its blocks at once.
 */
@NullMarked
package dev.sortie.format;

import org.jspecify.annotations.NullMarked;
