package dev.sortie.record.format.csv;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;

/** The quoting errors after which a record's end cannot be found, each with the parameters that may fix it. */
final class QuoteErrors {
    private QuoteErrors() {}

    /** {@code backslash} is whether the cell contains {@code \"}, which suggests backslash escapes. */
    static ProblemException malformed(String cause, boolean backslash) {
        String advice = backslash
                ? " Add escape=backslash if \\\" stands for a quote,"
                : " Double each quote inside a quoted cell,";
        ProblemException error =
                ErrorCode.INVALID_INPUT.because(cause + advice + " or make quotes ordinary with quote=none.");
        return (backslash ? error.fixedBy("escape", "backslash") : error).fixedBy("quote", "none");
    }

    static ProblemException enclosesRows() {
        String detail = "A quote opens here, and what it encloses looks like further rows. Add quote=none if quotes are"
                + " ordinary characters, or escape=double if this is one cell.";
        return ErrorCode.AMBIGUOUS_INPUT
                .because(detail)
                .fixedBy("quote", "none")
                .fixedBy("escape", "double");
    }
}
