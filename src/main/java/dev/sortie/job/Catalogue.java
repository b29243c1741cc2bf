package dev.sortie.job;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The manifests of all jobs. Thread-safe. */
public interface Catalogue {
    @Nullable
    Manifest find(JobName name);

    Collection<Manifest> all();

    /**
     * Changes what stands under a name, with no other change in between; null is no job. When this returns, what is
     * {@link Manifest#durable} of it has been synced.
     */
    @Nullable
    Manifest update(JobName name, Change change);

    /** A step from one state to the next. It may throw to refuse. */
    @FunctionalInterface
    interface Change {
        @Nullable
        Manifest apply(@Nullable Manifest current);
    }
}
