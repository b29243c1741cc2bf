package dev.sortie.server.api;

import dev.sortie.server.api.Preconditions.Target;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** JSON responses that ignore {@code Accept}: a request that has created a job must not then fail with 406. */
final class JsonResponses {
    private JsonResponses() {}

    static <T> ResponseEntity<T> json(ResponseEntity.BodyBuilder answer, T body) {
        return answer.contentType(MediaType.APPLICATION_JSON).body(body);
    }

    /** The response to a GET of a resource that keeps changing, and therefore has no ETag. */
    static <T> ResponseEntity<T> current(HttpServletRequest request, T body) {
        return Preconditions.isNotModified(request, Target.UNTAGGED)
                ? ResponseEntity.status(HttpStatus.NOT_MODIFIED).build()
                : json(ResponseEntity.ok(), body);
    }
}
