/** Publishes metrics through Micrometer. */
@NullMarked
package dev.sortie.server.metrics;

import org.jspecify.annotations.NullMarked;
