/** Begins traces at the API, and exports spans through Micrometer Tracing and OpenTelemetry. */
@NullMarked
package dev.sortie.server.tracing;

import org.jspecify.annotations.NullMarked;
