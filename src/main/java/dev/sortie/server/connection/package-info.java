/** Protects the service from its connections: limits on their number and memory, timeouts, and graceful shutdown. */
@NullMarked
package dev.sortie.server.connection;

import org.jspecify.annotations.NullMarked;
