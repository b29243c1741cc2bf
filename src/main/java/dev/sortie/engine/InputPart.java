package dev.sortie.engine;

import dev.sortie.record.format.Layout;

/** Which part of an input a body is. This decides whether its layout is inferred or given. */
public sealed interface InputPart {
    /** The whole input. Its layout is inferred. */
    record Whole() implements InputPart {}

    /** The first of several parts. Its layout binds the others, so each key needs a declared type or a value here. */
    record First() implements InputPart {}

    /** A later part, read with the layout of the first. */
    record Later(Layout settled) implements InputPart {}

    /** The first part, resent after other parts have used its layout. It still supplies the result's header. */
    record FirstAgain(Layout settled) implements InputPart {}

    /** The very input from which {@code layout} was inferred, read a second time. */
    record Inferred(Layout layout) implements InputPart {}
}
