/** The preview: a sort of the start of a file, shown as a table. */
@NullMarked
package dev.sortie.server.preview;

import org.jspecify.annotations.NullMarked;
