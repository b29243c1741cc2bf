package dev.sortie.job;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.io.BulkInputStream;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.request.DigestStream;
import dev.sortie.runtime.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The body of a request for a job or a part, with what tells whether it has been sent before.
 *
 * @param keyed whether the request has an idempotency key
 * @param measured the body's stream, if its digest is needed and the sender has given none
 */
record SentBody(Body body, boolean keyed, @Nullable DigestStream measured) {
    static SentBody of(Body body) {
        return new SentBody(body, false, null);
    }

    /** A key that is used again for other data must not get the job of the earlier data. */
    static SentBody keyed(Body body) {
        DigestStream measured = body.digest() == null ? DigestStream.sha256(body.stream()) : null;
        return new SentBody(measured == null ? body : body.withStream(measured), true, measured);
    }

    /** Whether it has a digest by which a repeat can be recognized. */
    boolean isIdentified() {
        return keyed || body.digest() != null;
    }

    /** To be called once the body has been read. */
    @Nullable
    String digest() throws IOException {
        return measured == null ? body.digest() : measured.finish();
    }

    /** Refuses a body that is not empty, if the job gets its input in another way. */
    void checkSuits(JobRequest request) throws IOException {
        if (!request.takesBody() && (body.length() > 0 || body.stream().read() >= 0)) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    request.parts() > 0
                            ? "A job of parts is made without a body. Send the data as its parts."
                            : "A job with input takes no body. Send one or the other.");
        }
    }

    /**
     * Whether it has the digest of an {@code accepted} body. One that may have is read to its end, which checks the
     * sender's digest. Besides, many clients read no answer until they have sent everything.
     */
    boolean repeats(@Nullable String accepted, long maxInputSize) throws IOException {
        if (accepted == null || (measured == null && !accepted.equals(body.digest()))) {
            return false;
        }
        AtomicLong size = new AtomicLong();
        BulkInputStream.watched(body.stream(), count -> Engine.checkInputSize(size.addAndGet(count), maxInputSize))
                .transferTo(OutputStream.nullOutputStream());
        return accepted.equals(digest());
    }
}
