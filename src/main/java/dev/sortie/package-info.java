/** Sortie: sort as a service. {@code docs/development.md} maps the packages. */
@NullMarked
package dev.sortie;

import org.jspecify.annotations.NullMarked;
