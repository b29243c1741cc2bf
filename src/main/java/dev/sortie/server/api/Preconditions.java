package dev.sortie.server.api;

import dev.sortie.job.model.Job;
import dev.sortie.runtime.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;

/**
 * Evaluates {@code If-Match} and {@code If-None-Match} in the order of RFC 9110, 13.2.2. The conditions on dates are
 * ignored, as they must be where there is no {@code Last-Modified}. Spring's own check will not do: on a GET it passes
 * over {@code If-Match} and {@code If-None-Match: *}.
 */
final class Preconditions {
    private Preconditions() {}

    /** The state of the resource that a request is for. */
    record Target(boolean exists, @Nullable ETag tag) {
        static final Target ABSENT = new Target(false, null);
        static final Target UNTAGGED = new Target(true, null);

        static Target of(Job job) {
            return new Target(true, tagOf(job));
        }

        private boolean matches(List<String> fields, boolean strong) {
            return fields.stream()
                    .flatMap(field -> ETag.parse(field).stream())
                    .anyMatch(each -> each.isWildcard() ? exists : tag != null && each.compare(tag, strong));
        }
    }

    /** A result never changes, and a later job of the same id has another UUID. */
    static ETag tagOf(Job job) {
        return new ETag(job.uuid().toString(), false);
    }

    /** Whether there is anything to evaluate. Looking up a target may cost a round trip in the cluster. */
    static boolean areGiven(HttpServletRequest request) {
        return request.getHeader(HttpHeaders.IF_MATCH) != null || request.getHeader(HttpHeaders.IF_NONE_MATCH) != null;
    }

    /** For a GET or HEAD: whether the answer is a 304. Throws the 412. */
    static boolean isNotModified(HttpServletRequest request, Target target) {
        List<String> required = Collections.list(request.getHeaders(HttpHeaders.IF_MATCH));
        if (!required.isEmpty() && !target.matches(required, true)) {
            throw ErrorCode.PRECONDITION_FAILED.because(
                    target.tag() == null
                            ? "There is nothing here for If-Match to match. Leave it out."
                            : "If-Match does not name this job's strong ETag. The job may have been made again.");
        }
        return target.matches(Collections.list(request.getHeaders(HttpHeaders.IF_NONE_MATCH)), false);
    }

    /** For any other method: throws the 412 unless the request may go ahead. */
    static void require(HttpServletRequest request, Target target) {
        if (isNotModified(request, target)) {
            throw ErrorCode.PRECONDITION_FAILED.because("This exists already, and If-None-Match rules that out.");
        }
    }
}
