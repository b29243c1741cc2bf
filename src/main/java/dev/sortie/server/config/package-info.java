/** Refusing to start, with one message, when the settings are wrong. */
@NullMarked
package dev.sortie.server.config;

import org.jspecify.annotations.NullMarked;
