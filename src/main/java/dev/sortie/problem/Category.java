package dev.sortie.problem;

import java.util.List;

/** What kind of thing went wrong, which tells the caller whether to mend the request, mend the data or try again. */
public enum Category {
    BAD_REQUEST(400),
    UNAUTHORIZED(401),
    FORBIDDEN(403),
    NOT_FOUND(404),
    TOO_SLOW(408),
    CONFLICT(409),
    CHANGED(412),
    TOO_LARGE(413),
    UNSUPPORTED_BODY(415),
    BAD_RANGE(416),
    BAD_DATA(422),
    BUSY(429),
    INTERNAL(500),
    UNAVAILABLE(503),
    DISK_FULL(507);

    private final int status;

    Category(int status) {
        this.status = status;
    }

    /** The HTTP status that stands for it. */
    public int status() {
        return status;
    }

    /** Whether the same request may succeed later. */
    public boolean isTemporary() {
        return this == BUSY || this == UNAVAILABLE;
    }

    /** An exception of this category, whose detail says what is wrong and what to do. */
    public ProblemException because(String detail) {
        return new ProblemException(new Problem(this, detail, null, null, null, null, List.of()));
    }
}
