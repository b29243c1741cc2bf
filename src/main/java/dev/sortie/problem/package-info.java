/** The errors that every layer throws, and that the web and command line layers print. */
@NullMarked
package dev.sortie.problem;

import org.jspecify.annotations.NullMarked;
