/** How long the service waits: for a slow client, and for running requests when it stops. */
@NullMarked
package dev.sortie.server.connection;

import org.jspecify.annotations.NullMarked;
