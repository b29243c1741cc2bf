package dev.sortie.cli;

import dev.sortie.problem.Category;

/** The exit codes. */
enum Exit {
    DONE(0),
    DISORDER(1),
    USAGE(2),
    BAD_DATA(3),
    FAILED(4),
    /** As from a process that SIGPIPE has ended. */
    CLOSED_PIPE(141);

    final int code;

    Exit(int code) {
        this.code = code;
    }

    /** For a problem with this HTTP status. */
    static Exit ofStatus(int status) {
        if (status == Category.BAD_REQUEST.status()) {
            return USAGE;
        }
        return status == Category.BAD_DATA.status() || status == Category.TOO_LARGE.status() ? BAD_DATA : FAILED;
    }
}
