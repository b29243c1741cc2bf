/**
 * Describes an input ({@link dev.sortie.record.format.Layout}), and finds the fields of its records.
 *
 * <p>To add an input format, add a constant to {@link dev.sortie.record.format.Format}, write its {@link
 * dev.sortie.record.format.RecordScanner} in a subpackage, and return that from {@code reader.Scanners}. To have the format
 * detected, extend {@code inference.FormatSniffer}.
 */
@NullMarked
package dev.sortie.record.format;

import org.jspecify.annotations.NullMarked;
