package dev.sortie.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.FatalHandler;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Span;
import dev.sortie.runtime.thread.RequestContext;
import dev.sortie.runtime.thread.TraceParent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** Serves the peer port, with a thread for each connection that has passed the challenge. Thread-safe. */
public final class PeerServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerServer.class);

    private static final int BACKLOG = 256;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    private final String process;
    private final Map<String, Route<?>> routes = new ConcurrentHashMap<>();

    /** The open connections, each with the process at its other end. */
    private final Map<Socket, String> callers = new ConcurrentHashMap<>();

    private final AtomicInteger streams = new AtomicInteger();
    private volatile @Nullable ServerSocket listener;

    /** Answers a request from the process {@code caller}. A {@link ProblemException} is passed on to it. */
    @FunctionalInterface
    public interface Handler<Q> {
        void handle(String caller, Q request, ResponseWriter response) throws IOException;
    }

    private record Route<Q>(Endpoint<Q, ?> endpoint, Handler<Q> handler) {}

    public PeerServer(String process) {
        this.process = process;
    }

    /** Serves an endpoint that has a single answer. */
    public <Q, A> void answer(Endpoint<Q, A> endpoint, BiFunction<String, Q, A> function) {
        Handler<Q> handler = (caller, request, response) -> response.message(function.apply(caller, request));
        routes.put(endpoint.path(), new Route<>(endpoint, handler));
    }

    /**
     * Serves an endpoint with a streamed response. A stopping replica waits for such requests to finish. Only they are spans
     * of a trace: the single answers are many and brief.
     */
    public <Q> void stream(Endpoint<Q, ?> endpoint, Handler<Q> handler) {
        Handler<Q> counted = (caller, request, response) -> {
            streams.incrementAndGet();
            try {
                response.flush();
                Span.start("peer " + endpoint.path()).around(() -> {
                    handler.handle(caller, request, response);
                    return true;
                });
            } finally {
                streams.decrementAndGet();
            }
        };
        routes.put(endpoint.path(), new Route<>(endpoint, counted));
    }

    public boolean isStreaming() {
        return streams.get() > 0;
    }

    public void start(InetSocketAddress address, PeerSecurity security, FatalHandler fatal) throws IOException {
        BatchingSocket.Listener bound = new BatchingSocket.Listener(address, BACKLOG);
        listener = bound;
        Thread.ofPlatform()
                .name("sortie-peer-port")
                .daemon()
                .uncaughtExceptionHandler((_, cause) -> fatal.exit("The peer port has failed", cause))
                .start(() -> accept(bound, security));
    }

    private void accept(BatchingSocket.Listener bound, PeerSecurity security) {
        while (!bound.isClosed()) {
            try {
                BatchingSocket socket = bound.accept();
                Thread.startVirtualThread(() -> admit(socket, security));
            } catch (IOException e) {
                LOG.debug("Could not accept a connection", e);
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
            }
        }
    }

    /** Authenticates on a virtual thread. Only then is a platform thread spent, as requests are CPU-bound. */
    private void admit(BatchingSocket socket, PeerSecurity security) {
        try {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            PeerSecurity.Secured secured = security.accept(socket);
            Thread.ofPlatform().name("sortie-peer").daemon().start(() -> serve(socket, secured));
        } catch (IOException e) {
            LOG.debug("Turned {} away", socket.getRemoteSocketAddress(), e);
            Closer.closeQuietly(socket);
        }
    }

    private void serve(BatchingSocket plain, PeerSecurity.Secured secured) {
        try {
            DefaultBHttpServerConnection http = new DefaultBHttpServerConnection("http", Http1Config.DEFAULT);
            http.bind(secured.socket());
            for (ClassicHttpRequest request; (request = http.receiveRequestHeader()) != null; ) {
                // An accept that is under way can still take a connection after the port has been closed.
                if (requireNonNull(listener).isClosed()) {
                    return;
                }
                http.receiveRequestEntity(request);
                try (RequestContext _ = enterContext(request)) {
                    ClassicHttpResponse response = respond(request, plain, secured.signer());
                    http.sendResponseHeader(response);
                    http.sendResponseEntity(response);
                    http.flush();
                    if (response.getCode() != HttpStatus.SC_OK) {
                        return;
                    }
                }
            }
        } catch (IOException | HttpException | ProblemException e) {
            LOG.debug("A connection from another replica ended", e);
        } finally {
            callers.remove(plain);
            Closer.closeQuietly(plain);
        }
    }

    private static RequestContext enterContext(ClassicHttpRequest request) {
        String caller = URLDecoder.decode(header(request, Wire.ON_BEHALF_OF), UTF_8);
        return RequestContext.of(caller, null, TraceParent.parse(header(request, Wire.TRACE_PARENT)));
    }

    private static String header(ClassicHttpRequest request, String name) {
        Header header = request.getFirstHeader(name);
        return header == null ? "" : header.getValue();
    }

    /** A request that is rejected gets a status with the reason, which the caller logs. */
    private ClassicHttpResponse respond(ClassicHttpRequest request, BatchingSocket plain, MessageSigner signer)
            throws IOException, HttpException {
        byte[] body = EntityUtils.toByteArray(request.getEntity());
        String caller = request.getHeader(Wire.FROM).getValue();
        byte[] signature =
                HexFormat.of().parseHex(request.getHeader(Wire.SIGNATURE).getValue());
        String context = Wire.context(
                request.getPath(),
                caller,
                process,
                header(request, Wire.ON_BEHALF_OF),
                header(request, Wire.TRACE_PARENT));
        if (!signer.verify(context, body, signature)) {
            Header to = request.getHeader(Wire.TO);
            boolean misaddressed = to != null && !to.getValue().equals(process);
            return new BasicClassicHttpResponse(
                    misaddressed ? HttpStatus.SC_GONE : HttpStatus.SC_FORBIDDEN, "wrong signature");
        }
        callers.put(plain, caller);
        Route<?> route = routes.get(request.getPath());
        return route == null
                ? new BasicClassicHttpResponse(HttpStatus.SC_NOT_FOUND, "unknown endpoint")
                : invoke(route, caller, body, plain, signer);
    }

    private <Q> ClassicHttpResponse invoke(
            Route<Q> route, String caller, byte[] body, BatchingSocket plain, MessageSigner signer) {
        Q request;
        try {
            request = route.endpoint.json().readValue(body, route.endpoint.request());
        } catch (JacksonException e) {
            return new BasicClassicHttpResponse(HttpStatus.SC_BAD_REQUEST, "unreadable JSON");
        }
        ClassicHttpResponse response = new BasicClassicHttpResponse(HttpStatus.SC_OK);
        response.setHeader(HttpHeaders.TRANSFER_ENCODING, "chunked");
        response.setEntity(new EntityTemplate(-1, ContentType.APPLICATION_OCTET_STREAM, null, output -> {
            ResponseWriter writer = new ResponseWriter(output, plain, signer);
            Problem problem = null;
            try {
                route.handler.handle(caller, request, writer);
            } catch (IOException | RuntimeException e) {
                problem = problemOf(e);
            }
            writer.end(problem);
        }));
        return response;
    }

    /** The error to send to a peer. An unexpected exception is logged here, and sent as an internal error. */
    public static Problem problemOf(Throwable failure) {
        if (failure instanceof ProblemException problem) {
            return problem.problem();
        }
        LOG.error("Work for another replica failed", failure);
        String detail = "A replica failed. Its log has the cause.";
        return ErrorCode.INTERNAL_ERROR.because(detail).problem();
    }

    /** Closes all connections from the process {@code caller}, which frees the memory of its requests. */
    public void abort(String caller) {
        callers.forEach((socket, process) -> {
            if (process.equals(caller)) {
                Closer.closeQuietly(socket);
            }
        });
    }

    @Override
    public void close() throws IOException {
        Closer.close(listener);
        callers.keySet().forEach(Closer::closeQuietly);
    }
}
