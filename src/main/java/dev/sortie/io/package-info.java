/** Where bytes come from and go to. A new output destination is a {@link dev.sortie.io.ByteSink}. */
@NullMarked
package dev.sortie.io;

import org.jspecify.annotations.NullMarked;
