package dev.sortie.benchmark.processes;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * A TCP relay that makes a server on loopback as slow as a distant one. It is meant for downloads: each read from the
 * client is delayed, and the answers on each connection are paced.
 */
public final class Throttle implements AutoCloseable {
    private static final int BUFFER_SIZE = 256 << 10;
    private static final long IDLE_NANOS = 10_000_000;

    private final ServerSocketChannel listener = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0));
    private final long bytesPerSecond;

    public Throttle(URI server, Duration latency, long bytesPerSecond) throws IOException {
        this.bytesPerSecond = bytesPerSecond;
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (listener.isOpen()) {
                    SocketChannel client = listener.accept();
                    SocketChannel upstream =
                            SocketChannel.open(new InetSocketAddress(server.getHost(), server.getPort()));
                    Thread.ofPlatform().daemon().start(() -> relay(client, upstream, latency));
                    Thread.ofPlatform().daemon().start(() -> relay(upstream, client, Duration.ZERO));
                }
            } catch (IOException closed) {
                // The measurement is over.
            }
        });
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + listener.socket().getLocalPort());
    }

    /** Bytes leave no sooner than a link of this rate would have carried them. An idle link saves up nothing. */
    private void relay(SocketChannel from, SocketChannel to, Duration delay) {
        try (from;
                to) {
            to.setOption(StandardSocketOptions.TCP_NODELAY, true);
            ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_SIZE);
            long due = System.nanoTime();
            for (int count; (count = from.read(buffer.clear())) >= 0; ) {
                long now = System.nanoTime();
                // A sleep that ran over by a few milliseconds is made up for, as the link was not idle.
                due = (now - due < IDLE_NANOS ? due : now) + count * 1_000_000_000L / bytesPerSecond;
                Thread.sleep(delay.plusNanos(Math.max(0, due - now)));
                to.write(buffer.flip());
            }
        } catch (IOException | InterruptedException closed) {
            // Either side may end the connection.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
