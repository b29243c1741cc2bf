package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.stream.Stream;

/** A bare connection, for what an HTTP client will not do: stop half-way, hang up, or speak HTTP/1.0. */
public final class RawConnection implements AutoCloseable {
    private final Socket socket = new Socket();

    /** Connects, and sends the request line and the headers. */
    public RawConnection(Service service, String requestLine, String... headers) throws IOException {
        socket.setReceiveBufferSize(64 << 10);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress("127.0.0.1", service.port()));
        send(requestLine + "\r\nConnection: close\r\n");
        if (Stream.of(headers).noneMatch(header -> header.startsWith("Host:"))) {
            send("Host: localhost\r\n");
        }
        for (String header : headers) {
            send(header + "\r\n");
        }
        send("\r\n");
    }

    public RawConnection send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return this;
    }

    /** Sends no more, but goes on listening. */
    public RawConnection stopSending() throws IOException {
        socket.shutdownOutput();
        return this;
    }

    public boolean hasAnswer() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    public String read(int count) throws IOException {
        return new String(socket.getInputStream().readNBytes(count), UTF_8);
    }

    public String readAll() throws IOException {
        return read(Integer.MAX_VALUE);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
