package dev.sortie.cli;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ErrorKind;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Sends one file as a part of a job, and again from its start where that can help. */
final class PartUpload {
    private final SortieClient server;
    private final String job;
    private final int number;
    private final InputFile source;
    private final Progress progress;
    private final AtomicLong sent = new AtomicLong();
    private volatile boolean consumed;
    private volatile @Nullable IOException readFault;

    PartUpload(SortieClient server, String job, int number, InputFile source, Progress progress) {
        this.server = server;
        this.job = job;
        this.number = number;
        this.source = source;
        this.progress = progress;
    }

    /** The callback is run once the service asks for the bytes, if they can be had without waiting. */
    void run(Runnable underWay) throws InterruptedException {
        try (InputStream once = source.length() < 0 ? source.open(progress) : null) {
            server.persist(() -> {
                progress.advance(-sent.getAndSet(0));
                if (once != null) {
                    return attempt(once, () -> consumed = true);
                }
                try (InputStream file = reopen()) {
                    return attempt(file, underWay);
                }
            });
        } catch (IOException e) {
            throw CommandException.in(source.name(), e);
        }
    }

    private InputStream reopen() {
        try {
            return source.open(progress);
        } catch (IOException e) {
            throw CommandException.in(source.name(), e);
        }
    }

    /** {@code Expect} keeps the input unread if the service is busy, so that even a pipe can be offered again. */
    private boolean attempt(InputStream input, Runnable reading) throws IOException, InterruptedException {
        StallTimer timer = server.stallTimer();
        HttpRequest.Builder request = server.request("PUT", job + "/parts/" + number)
                .expectContinue(true)
                .PUT(HttpRequest.BodyPublishers.ofInputStream(() -> timer.sending(watched(input, reading))));
        if (!source.mediaType().isEmpty()) {
            request.header("Content-Type", source.mediaType());
        }
        try {
            server.call(request, timer);
            return true;
        } catch (ServerException refusal) {
            boolean conflict = refusal.kind == ErrorKind.CONFLICT;
            if (conflict && isAccepted()) {
                return true;
            }
            if (!consumed && (conflict || refusal.kind == ErrorKind.TOO_SLOW)) {
                // An earlier try is still being cleared away, or part 1 is late.
                throw new IOException(refusal.failure().getMessage(), refusal);
            }
            throw consumed && refusal.isTemporary() ? refusal.failure() : refusal;
        } catch (IOException e) {
            IOException fault = readFault;
            if (fault != null) {
                throw CommandException.in(source.name(), fault);
            }
            if (consumed) {
                throw server.failure(
                        "The upload broke, and " + source.name() + " cannot be read again." + StallTimer.note(e));
            }
            throw e;
        }
    }

    /** A try may have arrived whole, and only its answer been lost. */
    private boolean isAccepted() throws InterruptedException {
        return server.get(job, "parts").at("/parts/accepted").valueStream().anyMatch(part -> part.asInt(0) == number);
    }

    private InputStream watched(InputStream input, Runnable reading) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int wanted) throws IOException {
                reading.run();
                try {
                    int count = input.read(bytes, from, wanted);
                    sent.addAndGet(Math.max(0, count));
                    return count;
                } catch (IOException e) {
                    if (!(e instanceof ClosedChannelException)) {
                        readFault = e;
                    }
                    throw e;
                }
            }
        };
    }
}
