package dev.sortie.cli;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;

/** The exit codes of the command. Scripts depend on the numbers. */
enum ExitCode {
    DONE(0),
    DISORDER(1),
    USAGE(2),
    BAD_DATA(3),
    FAILED(4),
    /** 128 + SIGPIPE, which a shell reports for a process that wrote to a closed pipe. */
    CLOSED_PIPE(141);

    final int code;

    ExitCode(int code) {
        this.code = code;
    }

    /** An input that is missing is no bad data, in a store as little as on the local disk. */
    static ExitCode of(Problem problem) {
        return switch (problem.kind()) {
            case BAD_REQUEST -> USAGE;
            case BAD_DATA, TOO_LARGE -> problem.code() == ErrorCode.INPUT_NOT_FOUND ? FAILED : BAD_DATA;
            default -> FAILED;
        };
    }
}
