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
 * Evaluates {@code If-Match} and {@code If-None-Match} as in RFC 9110, 13.2.2. Date conditions are ignored, as there is
 * no {@code Last-Modified}. Spring's own check ignores {@code If-Match} and {@code If-None-Match: *} on a GET.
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

    /** The job's UUID is a strong ETag: a result never changes, and a later job with the same id has another UUID. */
    static ETag tagOf(Job job) {
        return new ETag(job.uuid().toString(), false);
    }

    /** Whether the request has a precondition. If not, callers skip the target's lookup, which may be a remote call. */
    static boolean areGiven(HttpServletRequest request) {
        return request.getHeader(HttpHeaders.IF_MATCH) != null || request.getHeader(HttpHeaders.IF_NONE_MATCH) != null;
    }

    /** For GET and HEAD: returns whether to respond with 304. Throws if {@code If-Match} fails. */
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

    /** For the other methods: throws {@code PRECONDITION_FAILED} unless both preconditions hold. */
    static void require(HttpServletRequest request, Target target) {
        if (isNotModified(request, target)) {
            throw ErrorCode.PRECONDITION_FAILED.because("This exists already, and If-None-Match rules that out.");
        }
    }
}
