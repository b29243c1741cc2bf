package dev.sortie.benchmark.processes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The least of S3 that a job needs to read one object: HEAD, and GET with a range. It serves the same file for every key,
 * by {@code sendfile}, and so leaves the cores to the service, as a server on another machine would.
 */
public final class RangeServer implements AutoCloseable {
    private static final Pattern RANGE = Pattern.compile("(?im)^range: bytes=([0-9]+)-([0-9]+)");

    private final ServerSocketChannel listener = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0));
    private final Path file;

    public RangeServer(Path file) throws IOException {
        this.file = file;
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (listener.isOpen()) {
                    SocketChannel client = listener.accept();
                    Thread.ofPlatform().daemon().start(() -> serve(client));
                }
            } catch (IOException closed) {
                // The measurement is over.
            }
        });
    }

    public URI address() {
        return URI.create("http://127.0.0.1:" + listener.socket().getLocalPort());
    }

    private void serve(SocketChannel client) {
        try (client;
                FileChannel object = FileChannel.open(file)) {
            client.setOption(StandardSocketOptions.TCP_NODELAY, true);
            var requests = new BufferedReader(Channels.newReader(client, ISO_8859_1));
            while (requests.readLine() != null) {
                Matcher range = RANGE.matcher(
                        requests.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.joining("\n")));
                if (!range.find()) {
                    sendHead(client, "200 OK", object.size());
                    continue;
                }
                long from = Long.parseLong(range.group(1));
                long to = Long.parseLong(range.group(2)) + 1;
                sendHead(
                        client,
                        "206 Partial Content\r\nContent-Range: bytes " + from + "-" + (to - 1) + "/" + object.size(),
                        to - from);
                while (from < to) {
                    from += object.transferTo(from, to - from, client);
                }
            }
        } catch (IOException aborted) {
            // A client that has read enough closes its connection.
        }
    }

    private static void sendHead(SocketChannel client, String status, long length) throws IOException {
        client.write(
                ISO_8859_1.encode("HTTP/1.1 " + status + "\r\nETag: \"1\"\r\nContent-Length: " + length + "\r\n\r\n"));
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
