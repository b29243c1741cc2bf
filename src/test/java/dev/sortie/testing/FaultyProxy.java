package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An HTTP proxy on loopback, which passes requests on unchanged unless a rule says otherwise. */
public final class FaultyProxy implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *([0-9]+)");

    private final ServerSocket listener = new ServerSocket(0, 512, InetAddress.getByName("127.0.0.1"));
    private final URI upstream;
    private final List<Rule> rules = new CopyOnWriteArrayList<>();

    /** What to do with a request. The connection is closed afterwards. */
    @FunctionalInterface
    public interface Fault {
        /** Returns the bytes for the client, which need not be a whole answer. */
        byte[] answer(Request request) throws IOException;

        /** An error in S3's form. Like Amazon's, it quotes the request, with its access key and signature. */
        static Fault error(int status, String code) {
            return request -> response(
                    status,
                    "",
                    ("<Error><Code>" + code + "</Code><Message><![CDATA[" + request.head + "]]></Message></Error>")
                            .getBytes(ISO_8859_1));
        }

        /** Lets the server do the work, and drops its answer. */
        static Fault lostAnswer() {
            return request -> Arrays.copyOf(request.forward(), 0);
        }

        /** Breaks off in the middle of the answer. */
        static Fault cutOff() {
            return request -> {
                byte[] answer = request.forward();
                return Arrays.copyOf(answer, answer.length / 2);
            };
        }

        /** Runs {@code action}, and then passes the request on. */
        static Fault after(Runnable action) {
            return request -> {
                action.run();
                return request.forward();
            };
        }
    }

    /** {@code head} is the request line and the headers. */
    public record Request(URI upstream, String head, byte[] body) {
        /** The server's whole answer. */
        public byte[] forward() throws IOException {
            try (Socket server = new Socket(upstream.getHost(), upstream.getPort())) {
                server.setTcpNoDelay(true);
                String passed = head.replaceAll("(?im)^(expect|connection):.*\r\n", "");
                server.getOutputStream().write((passed.strip() + "\r\nConnection: close\r\n\r\n").getBytes(ISO_8859_1));
                server.getOutputStream().write(body);
                return server.getInputStream().readAllBytes();
            }
        }
    }

    /** A fault for the first {@code times} requests in whose head {@code pattern} is found. */
    public record Rule(Pattern pattern, int times, Fault fault, AtomicInteger matches) {
        /** How often the fault has struck. */
        public int hits() {
            return Math.min(times, matches.get());
        }
    }

    public FaultyProxy(URI upstream) throws IOException {
        this.upstream = upstream;
        Thread.startVirtualThread(() -> {
            try {
                while (!listener.isClosed()) {
                    Socket client = listener.accept();
                    Thread.startVirtualThread(() -> serve(client));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    /** A whole answer. Each of {@code headers} ends with CRLF. */
    public static byte[] response(int status, String headers, byte[] body) {
        String head = "HTTP/1.1 %d X\r\n%sContent-Length: %d\r\nConnection: close\r\n\r\n"
                .formatted(status, headers, body.length);
        return (head + new String(body, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    /** Earlier rules go first. In {@code pattern}, a dot also matches a line break. */
    public Rule on(String pattern, int times, Fault fault) {
        Rule rule = new Rule(Pattern.compile(pattern, Pattern.DOTALL), times, fault, new AtomicInteger());
        rules.add(rule);
        return rule;
    }

    public void clear() {
        rules.clear();
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream input = new BufferedInputStream(client.getInputStream());
            String head = readHead(input);
            if (head.contains("100-continue")) {
                client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
            }
            Matcher length = LENGTH.matcher(head);
            int size = length.find() ? Integer.parseInt(length.group(1)) : 0;
            byte[] body = input.readNBytes(size);
            if (body.length == size) {
                client.getOutputStream().write(faultFor(head).answer(new Request(upstream, head, body)));
            }
        } catch (IOException gone) {
            // The client has aborted its request, or has been killed.
        }
    }

    private Fault faultFor(String head) {
        for (Rule rule : rules) {
            if (rule.pattern.matcher(head).find() && rule.matches.incrementAndGet() <= rule.times) {
                return rule.fault;
            }
        }
        return Request::forward;
    }

    private static String readHead(InputStream input) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = input.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
