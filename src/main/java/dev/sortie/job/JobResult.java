package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.MergedResult;
import dev.sortie.format.Layout;
import dev.sortie.merge.SortedRuns;
import java.time.Duration;

/** A job's result, open for reading. */
public final class JobResult implements AutoCloseable {
    private static final Duration CHECK_EVERY = Duration.ofMillis(200);

    private final Manifest manifest;
    private final SortedRuns runs;
    private final Catalogue catalogue;
    private long lastCheck = System.nanoTime();

    JobResult(Manifest manifest, SortedRuns runs, Catalogue catalogue) {
        this.manifest = manifest;
        this.runs = runs;
        this.catalogue = catalogue;
    }

    public Manifest manifest() {
        return manifest;
    }

    public Layout layout() {
        return requireNonNull(manifest.layout());
    }

    public MergedResult merged() {
        return new MergedResult(runs, layout(), manifest.job().selection());
    }

    /** To be called as the result is written, so that deleting the job stops the download and frees the disk. */
    public void checkNotDeleted() {
        if (System.nanoTime() - lastCheck > CHECK_EVERY.toNanos()) {
            lastCheck = System.nanoTime();
            Manifest current = catalogue.find(manifest.job().name());
            if (current == null || !current.job().equals(manifest.job())) {
                throw manifest.job().name().notFound();
            }
        }
    }

    @Override
    public void close() {
        runs.close();
    }
}
