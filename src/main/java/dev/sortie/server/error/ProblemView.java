package dev.sortie.server.error;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** The body of an error response (RFC 9457), and the one place that maps errors to statuses. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ProblemView(
        String title,
        int status,
        String code,
        String detail,
        @Nullable String file,
        @Nullable Long line,
        @Nullable String key,
        @Nullable Integer part,
        @Nullable Long limit,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Map<String, String>> fixes,
        @Nullable String traceId) {
    static final String NO_SUCH_CALL = "There is no such call. /openapi.yaml lists them all.";
    static final ProblemView INTERNAL_ERROR =
            of(ErrorCode.INTERNAL_ERROR, "The service failed. Its log has the cause.");

    public static ProblemView of(Problem problem) {
        int status = statusOf(problem.kind());
        return new ProblemView(
                HttpStatus.valueOf(status).getReasonPhrase(),
                status,
                problem.code().toString(),
                problem.sentence(),
                problem.file(),
                problem.line(),
                problem.key(),
                problem.part(),
                problem.limit(),
                problem.fixes(),
                null);
    }

    ProblemView inTrace(@Nullable String id) {
        return new ProblemView(title, status, code, detail, file, line, key, part, limit, fixes, id);
    }

    static ProblemView of(ErrorCode code, String detail) {
        return of(code.because(detail).problem());
    }

    /** The problem for a request that Tomcat has rejected, of which only the status is known. */
    static ProblemView ofTomcatStatus(int status) {
        String malformed =
                "The request is not well-formed HTTP. Percent-encode the URL, keep it and the headers under 8 KB,"
                        + " and send the whole body.";
        return switch (status) {
            case 400 -> of(ErrorCode.MALFORMED_REQUEST, malformed);
            case 408 -> of(ErrorCode.TRANSFER_TOO_SLOW, "The body stopped arriving. Send it again.");
            case 500 -> INTERNAL_ERROR;
            default -> noSuchCall(status, NO_SUCH_CALL);
        };
    }

    /** For a request that reaches no handler. Tomcat or Spring has chosen the status. */
    static ProblemView noSuchCall(int status, String detail) {
        String code = ErrorCode.NO_SUCH_CALL.toString();
        String title = HttpStatus.valueOf(status).getReasonPhrase();
        return new ProblemView(title, status, code, detail, null, null, null, null, null, List.of(), null);
    }

    private static int statusOf(ErrorKind kind) {
        return switch (kind) {
            case BAD_REQUEST -> 400;
            case UNAUTHORIZED -> 401;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case TOO_SLOW -> 408;
            case CONFLICT -> 409;
            case CHANGED -> 412;
            case TOO_LARGE -> 413;
            case UNSUPPORTED_BODY -> 415;
            case BAD_RANGE -> 416;
            case BAD_DATA -> 422;
            case BUSY -> 429;
            case INTERNAL -> 500;
            case STORE -> 502;
            case UNAVAILABLE -> 503;
            case DISK_FULL -> 507;
        };
    }
}
