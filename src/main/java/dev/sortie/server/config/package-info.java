/** Binds the settings and builds the service from them. An invalid setting aborts startup with one message. */
@NullMarked
package dev.sortie.server.config;

import org.jspecify.annotations.NullMarked;
