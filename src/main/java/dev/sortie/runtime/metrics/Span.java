package dev.sortie.runtime.metrics;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import dev.sortie.runtime.thread.TraceParent;
import org.jspecify.annotations.Nullable;

/**
 * A step of a trace, which is the current span of the {@link RequestContext} until it is closed. Only requests to the API
 * begin a trace. Outside one, a span does nothing. No name or tag may hold record data, keys or credentials.
 */
public final class Span implements AutoCloseable {
    public static final Span NONE = new Span(null);

    /** Global, as a logging backend is, so that any layer can make a span. */
    private static volatile @Nullable Tracing tracing;

    private final @Nullable Open open;
    private boolean discarded;

    private record Open(Tracing.Recording recording, RequestContext context) {}

    /** What a span covers. */
    @FunctionalInterface
    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    private Span(@Nullable Open open) {
        this.open = open;
    }

    public static void recordWith(Tracing library) {
        tracing = library;
    }

    /** Starts a child of the current span. */
    public static Span start(String name) {
        return start(name, null);
    }

    /** Also links it to {@code cause}, if that is a span of another trace. */
    public static Span start(String name, @Nullable TraceParent cause) {
        Tracing library = tracing;
        if (library == null) {
            return NONE;
        }
        TraceParent parent = RequestContext.span();
        return parent == null ? NONE : enter(library.start(name, parent, parent.isInSameTrace(cause) ? null : cause));
    }

    /** Makes a span that the library has started the current one. */
    public static Span enter(Tracing.Recording recording) {
        String caller = RequestContext.caller();
        String jobId = RequestContext.jobId();
        return new Span(new Open(recording, RequestContext.of(caller, jobId, recording.id()))).about(caller, jobId);
    }

    public Span about(@Nullable String caller, @Nullable String jobId) {
        return tag("sortie.caller", caller).tag("sortie.job", jobId);
    }

    /** Does nothing for a null or empty value. */
    public Span tag(String name, @Nullable Object value) {
        if (open != null && value != null && !"".equals(value)) {
            open.recording.tag(name, value.toString());
        }
        return this;
    }

    /** Takes only an error's code, because its detail may quote the input. */
    public void fail(String code) {
        if (open != null) {
            open.recording.fail(code);
        }
    }

    /** Keeps the span from being exported. It must have no children. */
    public void discard() {
        discarded = true;
    }

    /** Does {@code work}, notes whether it has failed, and closes the span. */
    public <T, E extends Exception> T around(Work<T, E> work) throws E {
        try {
            return work.run();
        } catch (Exception | Error e) {
            fail((e instanceof ProblemException known ? known.problem().code() : ErrorCode.INTERNAL_ERROR).toString());
            throw e;
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        if (open != null) {
            open.context.close();
            if (!discarded) {
                open.recording.end();
            }
        }
    }
}
