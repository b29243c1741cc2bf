package dev.sortie.runtime.error;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Machine-readable error codes. Clients see the names and the catalog stores them, so never rename one. */
public enum ErrorCode {
    INVALID_PARAMETER(ErrorKind.BAD_REQUEST),
    MALFORMED_REQUEST(ErrorKind.BAD_REQUEST),
    DIGEST_MISMATCH(ErrorKind.BAD_REQUEST),
    UNAUTHORIZED(ErrorKind.UNAUTHORIZED),
    FORBIDDEN(ErrorKind.FORBIDDEN),
    NO_SUCH_CALL(ErrorKind.NOT_FOUND),
    JOB_NOT_FOUND(ErrorKind.NOT_FOUND),
    REPLICA_NOT_FOUND(ErrorKind.NOT_FOUND),
    STORE_NOT_FOUND(ErrorKind.NOT_FOUND),
    TRANSFER_TOO_SLOW(ErrorKind.TOO_SLOW),
    CONFLICT(ErrorKind.CONFLICT),
    JOB_EXISTS(ErrorKind.CONFLICT),
    PART_EXISTS(ErrorKind.CONFLICT),
    FIRST_PART_MISSING(ErrorKind.CONFLICT),
    NO_RESULT(ErrorKind.CONFLICT),
    OUTPUT_EXISTS(ErrorKind.CONFLICT),
    INPUT_CHANGED(ErrorKind.CONFLICT),

    PRECONDITION_FAILED(ErrorKind.CHANGED),
    LIMIT_EXCEEDED(ErrorKind.TOO_LARGE),
    INPUT_TOO_LARGE(ErrorKind.TOO_LARGE),
    RECORD_TOO_LARGE(ErrorKind.TOO_LARGE),
    UNSUPPORTED_BODY(ErrorKind.UNSUPPORTED_BODY),
    RANGE_NOT_SATISFIABLE(ErrorKind.BAD_RANGE),
    INVALID_INPUT(ErrorKind.BAD_DATA),
    INVALID_RECORD(ErrorKind.BAD_DATA),
    AMBIGUOUS_INPUT(ErrorKind.BAD_DATA),
    UNSUPPORTED_INPUT(ErrorKind.BAD_DATA),
    CORRUPT_INPUT(ErrorKind.BAD_DATA),
    FIELD_NOT_FOUND(ErrorKind.BAD_DATA),
    INPUT_NOT_FOUND(ErrorKind.BAD_DATA),
    NOT_SORTED(ErrorKind.BAD_DATA),
    BUSY(ErrorKind.BUSY),
    INTERNAL_ERROR(ErrorKind.INTERNAL),
    STORAGE_FAILED(ErrorKind.INTERNAL),
    DATA_DAMAGED(ErrorKind.INTERNAL),
    STORE_REFUSED(ErrorKind.STORE),
    STORE_UNAVAILABLE(ErrorKind.STORE),
    UNAVAILABLE(ErrorKind.UNAVAILABLE),
    NO_MAJORITY(ErrorKind.UNAVAILABLE),
    STOPPING(ErrorKind.UNAVAILABLE),
    REPLICA_LOST(ErrorKind.UNAVAILABLE),
    PROVIDER_UNAVAILABLE(ErrorKind.UNAVAILABLE),
    DISK_FULL(ErrorKind.DISK_FULL),
    QUOTA_EXCEEDED(ErrorKind.DISK_FULL),
    TOO_MANY_JOBS(ErrorKind.DISK_FULL),
    STORE_FULL(ErrorKind.DISK_FULL);

    private final ErrorKind kind;

    ErrorCode(ErrorKind kind) {
        this.kind = kind;
    }

    /** The code with this name or, for a name that this version lacks, the kind's generic code, which is declared first. */
    public static ErrorCode of(@Nullable String name, ErrorKind kind) {
        List<ErrorCode> ofKind =
                Stream.of(values()).filter(code -> code.kind == kind).toList();
        return ofKind.stream()
                .filter(code -> code.name().equals(name))
                .findFirst()
                .orElse(ofKind.getFirst());
    }

    public ErrorKind kind() {
        return kind;
    }

    /** Creates an exception with this code. {@code detail} should say what is wrong and how to fix it. */
    public ProblemException because(String detail) {
        return new ProblemException(new Problem(this, detail, null, null, null, null, null, List.of()));
    }

    /** As clients see it: {@code job-not-found}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
