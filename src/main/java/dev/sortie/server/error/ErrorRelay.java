package dev.sortie.server.error;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Hands every failure of a handler on to {@link ErrorFilter}. Spring would swallow those that come after the first byte. */
@RestControllerAdvice
class ErrorRelay {
    static final String FAILURE = ErrorRelay.class.getName();

    /** Taking the response tells Spring that there is no view to render. */
    @ExceptionHandler(Throwable.class)
    void relay(Throwable failure, HttpServletRequest request, HttpServletResponse response) {
        request.setAttribute(FAILURE, failure);
    }
}
