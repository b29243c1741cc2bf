/** The errors that every layer throws, and that the web and command line layers print. */
@NullMarked
package dev.sortie.runtime.error;

import org.jspecify.annotations.NullMarked;
