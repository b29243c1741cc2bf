package dev.sortie.server.tracing;

import dev.sortie.runtime.metrics.Span;
import dev.sortie.runtime.metrics.Tracing;
import dev.sortie.server.audit.Action;
import dev.sortie.server.audit.ApiCall;
import dev.sortie.server.connection.CallerFilter;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** Makes a span of each call to the API, if {@link TracingSwitch} has let Boot make a tracer. */
@Component
public class RequestSpans {
    private final @Nullable MicrometerTracing tracing;

    RequestSpans(ObjectProvider<Tracer> tracers, ObjectProvider<Propagator> propagators) {
        Tracer tracer = tracers.getIfAvailable();
        tracing = tracer == null ? null : new MicrometerTracing(tracer, propagators.getObject());
        if (tracing != null) {
            Span.recordWith(tracing);
        }
    }

    public Span start(HttpServletRequest request) {
        ApiCall call = ApiCall.of(request);
        if (tracing == null || call.action() == Action.OTHER) {
            return Span.NONE;
        }
        Tracing.Recording recording = tracing.startServing(request.getMethod() + " " + call.route(), request);
        call.tracedAs(recording.id().traceId());
        return Span.enter(recording)
                .tag("http.request.method", request.getMethod())
                .tag("http.route", call.route());
    }

    /** Notes how the request has ended. A poll is exported only if it has failed, as its problem names the trace. */
    public void ended(Span span, HttpServletRequest request, HttpServletResponse response) {
        if (tracing == null) {
            return;
        }
        ApiCall call = ApiCall.of(request);
        span.about(CallerFilter.callerOf(request), call.jobId(response))
                .tag("http.response.status_code", call.status(response));
        ApiCall.Failure failure = call.failure();
        if (failure != null) {
            span.fail(failure.code());
        } else if (call.action().isPoll() && response.getStatus() < HttpServletResponse.SC_BAD_REQUEST) {
            span.discard();
        }
    }
}
