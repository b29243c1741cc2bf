/** A store that is a directory of the file system. */
@NullMarked
package dev.sortie.io.volume;

import org.jspecify.annotations.NullMarked;
