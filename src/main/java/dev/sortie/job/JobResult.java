package dev.sortie.job;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.merge.SortedRuns;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.result.ResultPart;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.model.Manifest;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.UnsortedLines;

/** A job's result, open for reading. */
public record JobResult(Manifest manifest, SortedRuns runs, CatalogState catalog) implements AutoCloseable {

    /** The most bytes that a request should read of a result that it has opened as a small one. */
    public static final long SMALL = 256 << 10;

    public Layout layout() {
        return requireNonNull(manifest.layout());
    }

    /** The header with the comments, and the footer. */
    public UnsortedLines unsorted() {
        return manifest.contents().allKeptLines().under(layout().header());
    }

    public MergedResult merged() {
        return new MergedResult(runs, unsorted(), manifest.selection());
    }

    public ResultPart whole() {
        return merged().page(0, LimitSpec.NO_LIMIT);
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
