package dev.sortie.cluster.peer;

import dev.sortie.job.schema.SchemaJson;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Reads a peer's response. Throws the peer's own error unchanged; see {@link PeerFaults}. Not thread-safe. */
public final class ResponseReader<A> implements AutoCloseable {
    private final DataInputStream input;
    private final MessageSigner signer;
    private final Class<A> type;
    private final Function<Exception, ProblemException> failure;
    private final Consumer<Boolean> onClose;
    private byte[] piece = {};
    private byte[] content = {};
    private boolean ended;

    /** {@code failure} converts an I/O or parse error. {@code onClose} is passed whether the whole response was read. */
    ResponseReader(
            InputStream input,
            MessageSigner signer,
            Class<A> type,
            Function<Exception, ProblemException> failure,
            Consumer<Boolean> onClose) {
        this.input = new DataInputStream(input);
        this.signer = signer;
        this.type = type;
        this.failure = failure;
        this.onClose = onClose;
    }

    /** The next message, or null at the end. */
    public @Nullable A nextMessage() {
        return next(Wire.MESSAGE) < 0 ? null : parse(type);
    }

    private <T> T parse(Class<T> as) {
        try {
            return SchemaJson.MAPPER.readValue(content, as);
        } catch (JacksonException e) {
            throw failure.apply(e);
        }
    }

    /** The length of the next frame of data, which must then be {@link #read}, or -1 at the end. */
    public int nextData() {
        return next(Wire.DATA);
    }

    private int next(byte expected) {
        if (ended) {
            return -1;
        }
        try {
            byte kind = input.readByte();
            int length = input.readInt();
            if (kind != Wire.DATA) {
                content = input.readNBytes(length);
                byte[] signature = new byte[ClusterSecret.MAC_LENGTH];
                input.readFully(signature);
                if (!signer.verify("frame " + kind, content, signature)) {
                    throw new IOException("A response has a wrong signature");
                }
            }
            if (kind == expected) {
                return length;
            }
            if ((kind != Wire.END && kind != Wire.PROBLEM) || input.read() >= 0) {
                throw new IOException("A frame of the kind " + kind + " is out of place");
            }
            if (kind == Wire.PROBLEM) {
                throw new ProblemException(parse(Problem.class));
            }
            ended = true;
            return -1;
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    /** Fills what remains of the buffer from the current frame of data. */
    public void read(ByteBuffer into) {
        try {
            if (into.hasArray()) {
                input.readFully(into.array(), into.arrayOffset() + into.position(), into.remaining());
                into.position(into.limit());
            }
            while (into.hasRemaining()) {
                int count = Math.min(into.remaining(), Wire.PIECE);
                piece = piece.length < count ? new byte[count] : piece;
                input.readFully(piece, 0, count);
                into.put(piece, 0, count);
            }
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }

    @Override
    public void close() {
        onClose.accept(ended);
    }
}
