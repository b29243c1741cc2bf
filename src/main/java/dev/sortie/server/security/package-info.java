/** Authentication and browser protections. Callers need an API key; with no keys configured, only loopback is served. */
@NullMarked
package dev.sortie.server.security;

import org.jspecify.annotations.NullMarked;
