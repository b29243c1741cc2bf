package dev.sortie.cluster.peer;

import dev.sortie.job.schema.SchemaJson;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a response from another replica. One thread at a time. That replica's own problem is thrown as it is, and a broken
 * connection as {@code UNAVAILABLE}.
 */
public final class ResponseReader<A> implements AutoCloseable {
    private final DataInputStream input;
    private final MessageSigner signer;
    private final Class<A> type;
    private final Consumer<Boolean> onClose;
    private byte[] piece = {};
    private byte[] content = {};
    private boolean ended;

    /** On closing, the listener is told whether the response was read to its end. */
    ResponseReader(InputStream input, MessageSigner signer, Class<A> type, Consumer<Boolean> onClose) {
        this.input = new DataInputStream(input);
        this.signer = signer;
        this.type = type;
        this.onClose = onClose;
    }

    /** The next message, or null at the end. */
    public @Nullable A nextMessage() {
        return next(Wire.MESSAGE) < 0 ? null : SchemaJson.MAPPER.readValue(content, type);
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
                signer.verify("frame " + kind, content, input.readNBytes(ClusterSecret.MAC_LENGTH));
            }
            if (kind == expected) {
                return length;
            }
            if ((kind != Wire.END && kind != Wire.PROBLEM) || input.read() >= 0) {
                throw new IOException("A frame of the kind " + kind + " is out of place");
            }
            if (kind == Wire.PROBLEM) {
                throw new ProblemException(SchemaJson.MAPPER.readValue(content, Problem.class));
            }
            ended = true;
            return -1;
        } catch (IOException e) {
            throw PeerClient.broken(e);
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
            throw PeerClient.broken(e);
        }
    }

    @Override
    public void close() {
        onClose.accept(ended);
    }
}
