package dev.sortie.server.tracing;

import dev.sortie.runtime.metrics.Tracing;
import dev.sortie.runtime.thread.TraceParent;
import io.micrometer.tracing.Link;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** Records spans with Micrometer's tracer. Each parent is given, so the tracer's own current span is never set. */
record MicrometerTracing(Tracer tracer, Propagator propagator) implements Tracing {
    /** Continues the client's trace, if the request names one. */
    Recording startServing(String name, HttpServletRequest request) {
        return new Started(propagator
                .extract(request, HttpServletRequest::getHeader)
                .name(name)
                .kind(Span.Kind.SERVER)
                .start());
    }

    @Override
    public Recording start(String name, TraceParent parent, @Nullable TraceParent link) {
        Span.Builder span = tracer.spanBuilder().name(name).setParent(contextOf(parent));
        return new Started((link == null ? span : span.addLink(new Link(contextOf(link)))).start());
    }

    private TraceContext contextOf(TraceParent span) {
        return tracer.traceContextBuilder()
                .traceId(span.traceId())
                .spanId(span.spanId())
                .sampled(span.sampled())
                .build();
    }

    private record Started(Span span) implements Recording {
        @Override
        public TraceParent id() {
            TraceContext context = span.context();
            return new TraceParent(context.traceId(), context.spanId(), Boolean.TRUE.equals(context.sampled()));
        }

        @Override
        public void tag(String name, String value) {
            span.tag(name, value);
        }

        @Override
        public void fail(String code) {
            span.tag("error.type", code).error(new SpanFailure(code));
        }

        @Override
        public void end() {
            span.end();
        }
    }

    /** Micrometer marks a span as failed only by an exception, whose message and stack trace it exports. */
    private static final class SpanFailure extends Exception {
        private static final long serialVersionUID = 1;

        SpanFailure(String code) {
            super(code, null, false, false);
        }
    }
}
