/** CSV, TSV and other delimited text. */
@NullMarked
package dev.sortie.record.format.csv;

import org.jspecify.annotations.NullMarked;
