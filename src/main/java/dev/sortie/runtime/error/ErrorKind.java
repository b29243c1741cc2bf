package dev.sortie.runtime.error;

/** The category of an error, which decides its HTTP status and exit code. The names are stored: never rename one. */
public enum ErrorKind {
    BAD_REQUEST,
    UNAUTHORIZED,
    FORBIDDEN,
    NOT_FOUND,
    TOO_SLOW,
    CONFLICT,
    CHANGED,
    TOO_LARGE,
    UNSUPPORTED_BODY,
    BAD_RANGE,
    BAD_DATA,
    BUSY,
    INTERNAL,
    /** A store has failed, and not the service itself. */
    STORE,
    UNAVAILABLE,
    DISK_FULL;

    /** Whether the same request may succeed later. */
    public boolean isTemporary() {
        return this == BUSY || this == UNAVAILABLE;
    }

    /** Whether the input is at fault, by its content or its size. */
    public boolean concernsInput() {
        return this == BAD_DATA || this == TOO_LARGE;
    }
}
