package dev.sortie.job.execution;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.result.ResultPart;
import dev.sortie.io.BulkInputStream;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.FileSource;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.job.JobContext;
import dev.sortie.job.JobResult;
import dev.sortie.job.catalog.Catalog;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.Manifest;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Reads the result of another job as a file. A thread merges it into a pipe. */
record ResultSource(JobContext context) implements FileSource {
    @Override
    public boolean isRemote() {
        return false;
    }

    /** The job whose result {@code file} is. Throws if it is gone. */
    Manifest manifestOf(FileInfo file) {
        UUID job = UUID.fromString(file.version());
        Manifest manifest = context.catalog().local().<@Nullable Manifest>read(jobs -> jobs.find(job));
        if (manifest == null) {
            throw StoreErrors.vanished(InputFile.JOB + file.path());
        }
        return manifest;
    }

    ReadOptions optionsFor(FileInfo file, ReadOptions requested) {
        Manifest job = manifestOf(file);
        return requested.forResult(
                requireNonNull(job.layout()), job.contents().allKeptLines().footerRows());
    }

    @Override
    public InputStream open(FileInfo file, long from, long to) {
        String name = InputFile.JOB + file.path();
        Manifest manifest = manifestOf(file);
        Pipe pipe = Uncheck.get(Pipe::open);
        FutureTask<Boolean> merge = new FutureTask<>(() -> {
            try (Pipe.SinkChannel sink = pipe.sink();
                    JobResult result = context.openWithinTask(manifest)) {
                ResultPart all = result.whole();
                (from == 0 && to == file.size() ? all.whole() : all.range(from, to)).writeTo(bytes -> {
                    result.checkNotDeleted();
                    while (bytes.hasRemaining()) {
                        sink.write(bytes);
                    }
                });
            }
            return true;
        });
        Thread.ofPlatform().name("sortie-result").daemon().start(RequestContext.propagate(merge));
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int at, int length) throws IOException {
                int count = pipe.source().read(ByteBuffer.wrap(bytes, at, length));
                if (count < 0) {
                    checkComplete(merge, name);
                }
                return count;
            }

            @Override
            public void close() throws IOException {
                pipe.source().close();
            }
        };
    }

    /** The pipe ends in the same way whether the merge has finished or failed. */
    private static void checkComplete(Future<?> merge, String name) throws IOException {
        try {
            merge.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof ProblemException problem) {
                throw problem.kind() == ErrorKind.NOT_FOUND ? StoreErrors.vanished(name) : problem;
            }
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            throw Catalog.interrupted();
        }
    }
}
