/** Who may call: the holders of API keys or, where there are none, programs on this machine. */
@NullMarked
package dev.sortie.web.access;

import org.jspecify.annotations.NullMarked;
