package dev.sortie.record.format.csv;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;

/** The quoting errors after which a record's end cannot be found, each with the parameters that may fix it. */
final class QuoteErrors {
    private QuoteErrors() {}

    static ProblemException notClosed(boolean backslash) {
        return withFix("A quote opens here and is never closed.", backslash);
    }

    static ProblemException textAfterClose(boolean onLaterLine, boolean backslash) {
        return withFix(
                "A quote opens here, and text follows the quote that closes it"
                        + (onLaterLine ? " on a later line." : "."),
                backslash);
    }

    static ProblemException swallowedRows() {
        return ErrorCode.INVALID_RECORD
                .because(
                        "A quote opens here, and what it encloses looks like further rows. Add quote=none if quotes are"
                                + " ordinary characters, or escape=double if this is one cell.")
                .fixedBy("quote", "none")
                .fixedBy("escape", "double");
    }

    private static ProblemException withFix(String cause, boolean backslash) {
        return backslash
                ? ErrorCode.INVALID_INPUT
                        .because(
                                cause
                                        + " Add escape=backslash if \\\" stands for a quote, or make quotes ordinary with quote=none.")
                        .fixedBy("escape", "backslash")
                        .fixedBy("quote", "none")
                : ErrorCode.INVALID_INPUT
                        .because(cause
                                + " Double each quote inside a quoted cell, or make quotes ordinary with quote=none.")
                        .fixedBy("quote", "none");
    }
}
