/** DISTINCT ON, OFFSET and LIMIT over sorted frames. */
@NullMarked
package dev.sortie.engine.limit;

import org.jspecify.annotations.NullMarked;
