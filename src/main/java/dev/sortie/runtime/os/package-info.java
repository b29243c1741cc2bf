/** Calls to the operating system. */
@NullMarked
package dev.sortie.runtime.os;

import org.jspecify.annotations.NullMarked;
