package dev.sortie.engine;

import dev.sortie.record.format.Layout;

/** How much of an input a body is, which decides where its layout comes from. */
public sealed interface InputPart {
    /** All of it. It settles the layout. */
    record Whole() implements InputPart {}

    /** The first of several parts. It settles the layout for records that it cannot see, so each key needs a type or a value. */
    record First() implements InputPart {}

    /** A part that is read in a layout that has been settled already. */
    record Later(Layout settled) implements InputPart {}

    /** The first part, sent again after other parts have used its layout. It still gives the result its header. */
    record FirstAgain(Layout settled) implements InputPart {}
}
