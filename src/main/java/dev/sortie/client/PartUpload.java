package dev.sortie.client;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Uploads one part of a job. A failed upload restarts from the first byte, unless the source cannot be read again. */
final class PartUpload {
    private final SortieClient client;
    private final String jobPath;
    private final int number;
    private final PartSource source;
    private final LongConsumer progress;
    private final AtomicLong sent = new AtomicLong();

    /** Whether a source that can be read only once has been read from, which rules out a retry. */
    private volatile boolean consumed;

    private volatile @Nullable RuntimeException readError;

    PartUpload(SortieClient client, String jobPath, int number, PartSource source, LongConsumer progress) {
        this.client = client;
        this.jobPath = jobPath;
        this.number = number;
        this.source = source;
        this.progress = progress;
    }

    /** {@code onStart} runs when the server asks for the body. It does not run for a pipe, whose data may be late. */
    void run(Runnable onStart) throws InterruptedException {
        try (InputStream pipe = source.length() < 0 ? open() : null) {
            client.retry(() -> {
                progress.accept(-sent.getAndSet(0));
                if (pipe != null) {
                    return attempt(pipe, () -> consumed = true);
                }
                try (InputStream file = open()) {
                    return attempt(file, onStart);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(source.name(), e);
        }
    }

    private InputStream open() {
        try {
            return source.open(count -> {
                sent.addAndGet(count);
                progress.accept(count);
            });
        } catch (IOException e) {
            throw new UncheckedIOException(source.name(), e);
        }
    }

    /** {@code Expect: 100-continue} leaves the input unread if the server is busy, so even a pipe can be retried then. */
    private boolean attempt(InputStream input, Runnable onRead) throws IOException, InterruptedException {
        StallTimer timer = client.stallTimer();
        HttpRequest.Builder request = client.request("PUT", jobPath + "/parts/" + number)
                .expectContinue(true)
                .PUT(HttpRequest.BodyPublishers.ofInputStream(() -> timer.sending(watched(input, onRead))));
        if (!source.mediaType().isEmpty()) {
            request.header("Content-Type", source.mediaType());
        }
        try {
            client.call(request, timer);
            return true;
        } catch (ServerException e) {
            ErrorKind kind = e.problem().kind();
            if (kind == ErrorKind.CONFLICT && isAccepted()) {
                return true;
            }
            if (!consumed && (kind == ErrorKind.CONFLICT || kind == ErrorKind.TOO_SLOW)) {
                // The server is still cleaning up an earlier attempt, or part 1 is late. An IOException is retried.
                throw new IOException(e.problem().sentence(), e);
            }
            throw consumed && e.isTemporary() ? new ProblemException(e.problem()) : e;
        } catch (IOException e) {
            RuntimeException failedRead = readError;
            if (failedRead != null) {
                throw failedRead;
            }
            if (consumed) {
                throw client.failure("The upload broke, and " + source.name() + " cannot be read again.", e);
            }
            throw e;
        }
    }

    /** Whether the server has the part already: an earlier attempt may have succeeded and lost only its response. */
    private boolean isAccepted() throws InterruptedException {
        JsonNode accepted = client.get(jobPath, "parts").at("/parts/accepted");
        return accepted.valueStream().anyMatch(part -> part.asInt(0) == number);
    }

    /** Keeps a read error in {@link #readError}, because the HTTP client reports it like a network error. */
    private InputStream watched(InputStream input, Runnable onRead) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int wanted) throws IOException {
                onRead.run();
                try {
                    return input.read(bytes, from, wanted);
                } catch (IOException e) {
                    if (!(e instanceof ClosedChannelException)) {
                        readError = new UncheckedIOException(source.name(), e);
                    }
                    throw e;
                } catch (ProblemException e) {
                    readError = e;
                    throw new IOException(e);
                }
            }
        };
    }
}
