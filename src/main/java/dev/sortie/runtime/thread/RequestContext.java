package dev.sortie.runtime.thread;

import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * For whom, for which job and in which span this thread works, until the context is closed. The caller is charged for the
 * thread's memory and disk, and all three go into its log lines. Contexts may nest.
 */
public final class RequestContext implements AutoCloseable {
    private static final ThreadLocal<Values> CURRENT = ThreadLocal.withInitial(() -> new Values("", null, null));

    private final Values outer;

    private record Values(
            String caller, @Nullable String jobId, @Nullable TraceParent span) {}

    private RequestContext(Values values) {
        this.outer = CURRENT.get();
        set(values);
    }

    /** The id is null for work that belongs to no job. */
    public static RequestContext of(String caller, @Nullable String jobId) {
        return of(caller, jobId, span());
    }

    /** The span is null for work that is not traced. */
    public static RequestContext of(String caller, @Nullable String jobId, @Nullable TraceParent span) {
        return new RequestContext(new Values(caller, jobId, span));
    }

    public static RequestContext forCaller(String caller) {
        return of(caller, jobId());
    }

    public static RequestContext forJob(@Nullable String id) {
        return of(caller(), id);
    }

    /** Empty if the service has no callers, and for its own work. */
    public static String caller() {
        return CURRENT.get().caller;
    }

    public static @Nullable String jobId() {
        return CURRENT.get().jobId;
    }

    public static @Nullable TraceParent span() {
        return CURRENT.get().span;
    }

    /** The current span as it is stored and sent, or null. */
    public static @Nullable String traceParent() {
        TraceParent span = span();
        return span == null ? null : span.toString();
    }

    /** Wraps {@code task} so that it has this thread's context on whichever thread runs it. */
    public static Runnable propagate(Runnable task) {
        Values values = CURRENT.get();
        return () -> {
            try (RequestContext _ = new RequestContext(values)) {
                task.run();
            }
        };
    }

    private static void set(Values values) {
        CURRENT.set(values);
        log("caller", values.caller.isEmpty() ? null : values.caller);
        log("job_id", values.jobId);
        log("traceId", values.span == null ? null : values.span.traceId());
        log("spanId", values.span == null ? null : values.span.spanId());
    }

    private static void log(String field, @Nullable String value) {
        if (value == null) {
            MDC.remove(field);
        } else {
            MDC.put(field, value);
        }
    }

    @Override
    public void close() {
        set(outer);
    }
}
