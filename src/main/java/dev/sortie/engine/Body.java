package dev.sortie.engine;

import java.io.InputStream;

/**
 * An input to sort.
 *
 * @param length its bytes as they are sent, or -1 if that is not known
 * @param mediaType its declared type in lower case, without parameters; empty if it has none
 */
public record Body(InputStream stream, long length, String mediaType) {}
