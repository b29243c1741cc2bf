/** Turns errors into HTTP responses. Only this package chooses their statuses. */
@NullMarked
package dev.sortie.server.error;

import org.jspecify.annotations.NullMarked;
