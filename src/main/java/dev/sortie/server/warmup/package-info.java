/** Has the JIT compile the engine before the first request. */
@NullMarked
package dev.sortie.server.warmup;

import org.jspecify.annotations.NullMarked;
