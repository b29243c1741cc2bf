/**
 * The HTTP endpoints. Handlers block, and stream on the request's own thread. To add an endpoint, add a method to a
 * {@code *Controller}, or a new controller, and describe it in {@code openapi.yaml}, which a test checks it against.
 */
@NullMarked
package dev.sortie.server.api;

import org.jspecify.annotations.NullMarked;
