package dev.sortie.cluster.peer;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * A socket for TLS to lie on. The JDK writes each record of 16 KB by itself, and reads it in two steps, and those system calls
 * cost about as much as the cipher. Bulk data flows from server to client, so the one batches its writes, and the other its reads.
 */
final class BatchingSocket extends Socket {
    private static final int FULL_RECORD = 16_000;

    private @Nullable InputStream input;
    private @Nullable OutputStream output;

    BatchingSocket() {
        super(Proxy.NO_PROXY);
    }

    void batchReads() throws IOException {
        input = new BufferedInputStream(super.getInputStream(), Wire.PIECE);
    }

    /** The flush after a full record is ignored. Nothing is left waiting, as each chunk of a response ends with a short write. */
    void batchWrites() throws IOException {
        output = new BufferedOutputStream(super.getOutputStream(), Wire.PIECE) {
            private boolean moreFollows;

            @Override
            public synchronized void write(byte[] bytes, int from, int length) throws IOException {
                moreFollows = length >= FULL_RECORD;
                super.write(bytes, from, length);
            }

            @Override
            public synchronized void flush() throws IOException {
                if (!moreFollows) {
                    super.flush();
                }
            }
        };
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return input != null ? input : super.getInputStream();
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return output != null ? output : super.getOutputStream();
    }

    /** Accepts such sockets. */
    static final class Listener extends ServerSocket {
        Listener(InetSocketAddress address, int backlog) throws IOException {
            super(address.getPort(), backlog, address.getAddress());
        }

        @Override
        public BatchingSocket accept() throws IOException {
            BatchingSocket socket = new BatchingSocket();
            implAccept(socket);
            return socket;
        }
    }
}
