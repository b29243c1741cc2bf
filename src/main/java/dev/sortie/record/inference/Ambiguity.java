package dev.sortie.record.inference;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;

/** The error for a sample that can be read in two ways, between which a request parameter must choose. */
final class Ambiguity {
    private Ambiguity() {}

    /** Offers {@code parameter=one} and {@code parameter=other} as fixes. */
    static ProblemException of(String detail, String parameter, String one, String other) {
        ProblemException problem = ErrorCode.AMBIGUOUS_INPUT.because(detail);
        return problem.fixedBy(parameter, one).fixedBy(parameter, other);
    }
}
