/** Authentication and browser protections. A caller needs an API key or a token; with neither configured, only loopback is served. */
@NullMarked
package dev.sortie.server.security;

import org.jspecify.annotations.NullMarked;
