package dev.sortie.benchmark.measurements;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

/** Requests that never end. They read no answer, and those with a body send it just above the service's {@code min-rate}. */
final class SlowClients implements AutoCloseable {
    private static final int BYTES_PER_TICK = 10 << 10;
    private static final long TICK_MILLIS = 500;

    private final String key;
    private final List<SocketChannel> sockets = new ArrayList<>();
    private final ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor();

    SlowClients(String key) {
        this.key = key;
    }

    void download(URI url) throws IOException {
        open("GET", url, "");
    }

    /** Sends the first {@code burst} bytes as fast as they are taken, and the rest of {@code body} slowly. */
    void upload(URI url, byte[] body, int burst) throws IOException {
        SocketChannel socket = open("PUT", url, "Content-Length: 50000000\r\n");
        ByteBuffer rest = ByteBuffer.wrap(body);
        Runnable send = () -> {
            rest.limit(Math.min(body.length, Math.max(burst, rest.position() + BYTES_PER_TICK)));
            Uncheck.run(() -> socket.write(rest));
        };
        ticks.scheduleAtFixedRate(send, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    private SocketChannel open(String method, URI url, String headers) throws IOException {
        SocketChannel socket = SocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 64 << 10);
        sockets.add(socket);
        socket.connect(new InetSocketAddress(url.getHost(), url.getPort()));
        socket.write(UTF_8.encode("%s %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n"
                .formatted(method, url.getPath(), key, headers)));
        socket.configureBlocking(false);
        return socket;
    }

    @Override
    public void close() throws IOException {
        ticks.shutdownNow();
        IOConsumer.forEach(sockets, SocketChannel::close);
    }
}
