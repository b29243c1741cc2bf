package dev.sortie.cluster.peer;

import dev.sortie.job.schema.SchemaJson;
import dev.sortie.runtime.error.Problem;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a response to another replica. One thread at a time. A broken connection is thrown as {@code REPLICA_LOST}. */
public final class ResponseWriter {
    private final DataOutputStream output;
    private final BatchingSocket socket;
    private final MessageSigner signer;
    private byte[] piece = {};

    ResponseWriter(OutputStream output, BatchingSocket socket, MessageSigner signer) {
        this.socket = socket;
        this.output = new DataOutputStream(output);
        this.signer = signer;
    }

    public void message(Object message) {
        signed(Wire.MESSAGE, SchemaJson.MAPPER.writeValueAsBytes(message));
    }

    /** Sends all that remains of the buffers as one frame. */
    public void data(ByteBuffer... buffers) {
        try {
            socket.cork();
            output.writeByte(Wire.DATA);
            output.writeInt(Stream.of(buffers).mapToInt(ByteBuffer::remaining).sum());
            for (ByteBuffer bytes : buffers) {
                write(bytes);
            }
            socket.uncork();
        } catch (IOException e) {
            throw PeerClient.lost().causedBy(e);
        }
    }

    private void write(ByteBuffer bytes) throws IOException {
        if (bytes.hasArray()) {
            output.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
            return;
        }
        while (bytes.hasRemaining()) {
            int count = Math.min(bytes.remaining(), Wire.PIECE);
            piece = piece.length < count ? new byte[count] : piece;
            bytes.get(piece, 0, count);
            output.write(piece, 0, count);
        }
    }

    public void flush() {
        try {
            output.flush();
        } catch (IOException e) {
            throw PeerClient.lost().causedBy(e);
        }
    }

    void end(@Nullable Problem problem) {
        if (problem == null) {
            signed(Wire.END, new byte[0]);
        } else {
            signed(Wire.PROBLEM, SchemaJson.MAPPER.writeValueAsBytes(problem));
        }
    }

    private void signed(byte kind, byte[] content) {
        try {
            output.writeByte(kind);
            output.writeInt(content.length);
            output.write(content);
            output.write(signer.sign("frame " + kind, content));
        } catch (IOException e) {
            throw PeerClient.lost().causedBy(e);
        }
    }
}
