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
 * The socket underneath TLS. The JDK makes one write and two reads per 16 KB record, and those system calls cost about
 * as much as the cipher. Bulk data flows from server to client, so servers buffer writes and clients reads.
 */
final class BatchingSocket extends Socket {
    private volatile boolean corked;
    private @Nullable InputStream input;
    private @Nullable OutputStream output;

    BatchingSocket() {
        super(Proxy.NO_PROXY);
    }

    void batchReads() throws IOException {
        input = new BufferedInputStream(super.getInputStream(), Wire.PIECE);
    }

    void batchWrites() throws IOException {
        output = new BufferedOutputStream(super.getOutputStream(), Wire.PIECE) {
            @Override
            public synchronized void flush() throws IOException {
                if (!corked) {
                    super.flush();
                }
            }
        };
    }

    /** Ignores the flush that follows each record, until {@link #uncork}. */
    void cork() {
        corked = true;
    }

    void uncork() throws IOException {
        corked = false;
        if (output != null) {
            output.flush();
        }
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return input != null ? input : super.getInputStream();
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
        return output != null ? output : super.getOutputStream();
    }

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
