/** Refusing to start, with one message, when the settings are wrong. */
@NullMarked
package dev.sortie.web.startup;

import org.jspecify.annotations.NullMarked;
