package dev.sortie.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.problem.Problem;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** A problem in the form of RFC 9457. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record ProblemView(
        String title,
        int status,
        String detail,
        @Nullable Long line,
        @Nullable String key,
        @Nullable Integer part,
        @Nullable Long limit,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Map<String, String>> fixes) {
    static final String NO_SUCH_CALL = "There is no such call. /openapi.yaml lists them all.";
    static final String SERVICE_FAILED = "The service failed. Its log has the cause.";

    static ProblemView of(Problem problem) {
        int status = problem.category().status();
        return new ProblemView(
                title(status),
                status,
                problem.sentence(),
                problem.line(),
                problem.key(),
                problem.part(),
                problem.limit(),
                problem.fixes());
    }

    static ProblemView of(int status, String detail) {
        return new ProblemView(title(status), status, detail, null, null, null, null, List.of());
    }

    private static String title(int status) {
        return HttpStatus.valueOf(status).getReasonPhrase();
    }
}
