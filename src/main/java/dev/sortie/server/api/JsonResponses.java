package dev.sortie.server.api;

import dev.sortie.server.api.Preconditions.Target;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Answers in JSON whatever is asked for: a job that has been made must not be answered with 406. */
final class JsonResponses {
    private JsonResponses() {}

    static <T> ResponseEntity<T> json(ResponseEntity.BodyBuilder answer, T body) {
        return answer.contentType(MediaType.APPLICATION_JSON).body(body);
    }

    /** The answer to a GET of something that changes as work goes on, and so has no ETag. */
    static <T> ResponseEntity<T> current(HttpServletRequest request, T body) {
        return Preconditions.isNotModified(request, Target.UNTAGGED)
                ? ResponseEntity.status(HttpStatus.NOT_MODIFIED).build()
                : json(ResponseEntity.ok(), body);
    }
}
