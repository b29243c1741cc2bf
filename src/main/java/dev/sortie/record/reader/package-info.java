/** Reads an input as blocks of whole records, and extracts their keys. */
@NullMarked
package dev.sortie.record.reader;

import org.jspecify.annotations.NullMarked;
