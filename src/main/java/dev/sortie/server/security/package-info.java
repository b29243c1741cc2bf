/** Who may call: the holders of API keys or, where there are none, programs on this machine. */
@NullMarked
package dev.sortie.server.security;

import org.jspecify.annotations.NullMarked;
