/** Lines of text, with fields separated by blanks. */
@NullMarked
package dev.sortie.record.format.text;

import org.jspecify.annotations.NullMarked;
