package dev.sortie.cli;

import dev.sortie.runtime.error.ErrorKind;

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

    static ExitCode of(ErrorKind kind) {
        return switch (kind) {
            case BAD_REQUEST -> USAGE;
            case BAD_DATA, TOO_LARGE -> BAD_DATA;
            default -> FAILED;
        };
    }
}
