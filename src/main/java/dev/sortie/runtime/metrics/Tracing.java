package dev.sortie.runtime.metrics;

import dev.sortie.runtime.thread.TraceParent;
import org.jspecify.annotations.Nullable;

/** The tracing library, as {@link Span} sees it. The command line, and a service without a collector, load none. */
public interface Tracing {
    /** {@code link} is a related span of another trace. */
    Recording start(String name, TraceParent parent, @Nullable TraceParent link);

    /** A span that the library has started. It is exported once it ends. */
    interface Recording {
        TraceParent id();

        void tag(String name, String value);

        void fail(String code);

        void end();
    }
}
