/** The HTTP interface, which {@code openapi.yaml} describes. Handlers block, and stream on the request's own thread. */
@NullMarked
package dev.sortie.server.api;

import org.jspecify.annotations.NullMarked;
