package dev.sortie.server.error;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Span;
import dev.sortie.runtime.thread.RequestContext;
import dev.sortie.server.audit.ApiCall;
import dev.sortie.server.metrics.RequestMetrics;
import dev.sortie.server.tracing.RequestSpans;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.catalina.connector.ClientAbortException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.web.ErrorResponse;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.filter.OncePerRequestFilter;
import tools.jackson.databind.json.JsonMapper;

/**
 * The outermost filter, which handles every exception. If the response has not started, it sends a {@link ProblemView}.
 * Otherwise it breaks the connection, so that a truncated result never looks complete.
 */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
class ErrorFilter extends OncePerRequestFilter {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorFilter.class);

    private static final String FAILURE = ErrorFilter.class.getName() + ".failure";
    private static final String RETRY_AFTER_SECONDS = "2";

    /** Headers that belong to an error, and so survive the reset of the response. */
    private static final List<String> KEPT_HEADERS =
            List.of(HttpHeaders.CONNECTION, HttpHeaders.WWW_AUTHENTICATE, HttpHeaders.CONTENT_RANGE);

    private final JsonMapper json;
    private final RequestMetrics metrics;
    private final RequestSpans spans;

    ErrorFilter(JsonMapper json, RequestMetrics metrics, RequestSpans spans) {
        this.spans = spans;
        this.metrics = metrics;
        this.json = json;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException {
        ApiCall call = ApiCall.of(request);
        try (RequestContext _ = RequestContext.forJob(call.jobId());
                Span span = spans.start(request)) {
            try {
                serve(request, response, chain);
            } finally {
                metrics.ended(request, call.status(response));
                spans.ended(span, request, response);
            }
        }
    }

    /**
     * Passes a handler's exception out to the filter, because Spring would swallow one thrown after the first byte. The
     * unused {@code response} tells Spring that there is no view to render.
     */
    @ExceptionHandler(Throwable.class)
    void relay(Throwable failure, HttpServletRequest request, HttpServletResponse response) {
        request.setAttribute(FAILURE, failure);
    }

    private void serve(HttpServletRequest request, HttpServletResponse response, FilterChain chain) throws IOException {
        // Claim the stream first, or Tomcat would consume a body that curl has labelled as a form.
        request.getInputStream();
        Throwable failure;
        try {
            chain.doFilter(request, response);
            failure = (Throwable) request.getAttribute(FAILURE);
        } catch (IOException | ServletException | RuntimeException e) {
            failure = e;
        }
        if (failure == null) {
            return;
        }
        ProblemView problem = describe(failure, request);
        boolean rejected = response.isCommitted() && response.getStatus() >= HttpServletResponse.SC_BAD_REQUEST;
        ApiCall call = ApiCall.of(request);
        call.failed(new ApiCall.Failure(problem.status(), problem.code(), response.isCommitted() && !rejected));
        if (rejected) {
            // Tomcat has already rejected a truncated or stalled body, and ProblemValve writes that response.
            return;
        }
        if (response.isCommitted()) {
            throw new ClientAbortException("The response was broken off with status " + problem.status());
        }
        answer(problem.inTrace(call.traceId()), failure, response);
    }

    private static ProblemView describe(Throwable failure, HttpServletRequest request) {
        return switch (failure) {
            case ProblemException e -> ProblemView.of(e.problem());
            case HttpRequestMethodNotSupportedException e ->
                ProblemView.noSuchCall(e.getStatusCode().value(), otherMethods(e, request));
            case ErrorResponse e -> ProblemView.noSuchCall(e.getStatusCode().value(), ProblemView.NO_SUCH_CALL);
            case InvalidParameterException _ ->
                ProblemView.of(ErrorCode.MALFORMED_REQUEST, "The query is not properly percent-encoded UTF-8.");
            case IOException _ -> ProblemView.of(ErrorCode.MALFORMED_REQUEST, "The body broke off.");
            default -> {
                LOG.error("A request failed", failure);
                yield ProblemView.INTERNAL_ERROR;
            }
        };
    }

    private static String otherMethods(HttpRequestMethodNotSupportedException rejection, HttpServletRequest request) {
        Set<HttpMethod> methods = rejection.getHeaders().getAllow();
        String allowed = methods.stream().map(HttpMethod::name).sorted().collect(Collectors.joining(", "));
        boolean lacksId =
                request.getMethod().equals("PUT") && request.getRequestURI().equals("/v1/jobs");
        return "This path takes only " + allowed + "."
                + (lacksId ? " To name the job yourself, use PUT /v1/jobs/{id}." : "");
    }

    private void answer(ProblemView problem, Throwable failure, HttpServletResponse response) throws IOException {
        Map<String, String> headers = new HashMap<>();
        if (response.getStatus() != HttpServletResponse.SC_PARTIAL_CONTENT) {
            KEPT_HEADERS.forEach(name -> headers.compute(name, (_, _) -> response.getHeader(name)));
        }
        if (failure instanceof ErrorResponse e) {
            headers.putAll(e.getHeaders().toSingleValueMap());
        }
        if (failure instanceof ProblemException e && e.kind().isTemporary()) {
            headers.put(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
        }
        byte[] bytes = json.writeValueAsBytes(problem);
        response.reset();
        response.setStatus(problem.status());
        headers.forEach(response::setHeader);
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
        response.flushBuffer();
    }
}
