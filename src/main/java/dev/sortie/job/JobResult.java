package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.Manifest;
import dev.sortie.record.format.Layout;

/** A job's result, open for reading. */
public record JobResult(Manifest manifest, SortedRuns runs, CatalogState catalog) implements AutoCloseable {

    public Layout layout() {
        return requireNonNull(manifest.layout());
    }

    public MergedResult merged() {
        Job job = manifest.job();
        return new MergedResult(runs, manifest.contents().allKeptLines().under(layout().header()), job.limitSpec());
    }

    /** Call periodically during a download, so that deleting the job stops the download and frees the disk. */
    public void checkNotDeleted() {
        catalog.manifestOf(manifest.job());
    }

    @Override
    public void close() {
        runs.close();
    }
}
