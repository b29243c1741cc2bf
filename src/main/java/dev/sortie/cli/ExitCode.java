package dev.sortie.cli;

import dev.sortie.runtime.error.ErrorKind;
import org.jspecify.annotations.Nullable;

/** The exit codes. */
enum ExitCode {
    DONE(0),
    DISORDER(1),
    USAGE(2),
    BAD_DATA(3),
    FAILED(4),
    /** As from a process that SIGPIPE has ended. */
    CLOSED_PIPE(141);

    final int code;

    ExitCode(int code) {
        this.code = code;
    }

    static ExitCode of(@Nullable ErrorKind kind) {
        return kind == ErrorKind.BAD_REQUEST
                ? USAGE
                : kind == ErrorKind.BAD_DATA || kind == ErrorKind.TOO_LARGE ? BAD_DATA : FAILED;
    }
}
