/** A sorted result, whole or as a page, a shard or a range of bytes. */
@NullMarked
package dev.sortie.engine.result;

import org.jspecify.annotations.NullMarked;
