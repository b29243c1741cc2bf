/** Sortie: sort as a service. {@code docs/architecture.md} maps the packages. */
@NullMarked
package dev.sortie;

import org.jspecify.annotations.NullMarked;
