package dev.sortie.cluster.peer;

import static java.util.Objects.requireNonNull;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.FatalHandler;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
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
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the peer port, with a thread for each connection that has passed the challenge. Thread-safe. */
public final class PeerServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerServer.class);

    private static final int BACKLOG = 256;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    private final String process;
    private final Map<String, Handler<byte[]>> handlers = new ConcurrentHashMap<>();

    /** The open connections, each with the process at its other end. */
    private final Map<Socket, String> callers = new ConcurrentHashMap<>();

    private final AtomicInteger streams = new AtomicInteger();
    private volatile @Nullable ServerSocket listener;

    /** Answers a request from the process {@code caller}. A {@link ProblemException} is passed on to it. */
    @FunctionalInterface
    public interface Handler<Q> {
        void handle(String caller, Q request, ResponseWriter response) throws IOException;
    }

    public PeerServer(String process) {
        this.process = process;
    }

    /** Serves an endpoint that has a single answer. */
    public <Q, A> void answer(Endpoint<Q, A> endpoint, BiFunction<String, Q, A> function) {
        register(endpoint, (caller, request, response) -> response.message(function.apply(caller, request)));
    }

    /** Serves an endpoint that does work for its caller, which a stopping replica first sees finished. */
    public <Q> void stream(Endpoint<Q, ?> endpoint, Handler<Q> handler) {
        register(endpoint, (caller, request, response) -> {
            streams.incrementAndGet();
            try {
                response.flush();
                handler.handle(caller, request, response);
            } finally {
                streams.decrementAndGet();
            }
        });
    }

    private <Q> void register(Endpoint<Q, ?> endpoint, Handler<Q> handler) {
        handlers.put(
                endpoint.path(),
                (caller, body, response) ->
                        handler.handle(caller, endpoint.json().readValue(body, endpoint.request()), response));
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

    /** A stranger costs only a virtual thread. A replica gets a real one, as its requests compute. */
    private void admit(BatchingSocket socket, PeerSecurity security) {
        try {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            PeerSecurity.Secured secured = security.accept(socket);
            Thread.ofPlatform().name("sortie-peer").daemon().start(() -> serve(socket, secured));
        } catch (IOException e) {
            LOG.debug("Turned {} away", socket.getRemoteSocketAddress(), e);
            Wire.abort(socket);
        }
    }

    private void serve(BatchingSocket plain, PeerSecurity.Secured secured) {
        try {
            DefaultBHttpServerConnection http = new DefaultBHttpServerConnection("http", Wire.HTTP);
            http.bind(secured.socket());
            for (ClassicHttpRequest request; (request = http.receiveRequestHeader()) != null; ) {
                http.receiveRequestEntity(request);
                byte[] body = EntityUtils.toByteArray(request.getEntity());
                String caller = request.getHeader(Wire.FROM).getValue();
                String signature = request.getHeader(Wire.SIGNATURE).getValue();
                secured.signer()
                        .verify(
                                Wire.context(request.getPath(), caller, process),
                                body,
                                HexFormat.of().parseHex(signature));
                callers.put(plain, caller);
                respond(http, plain, request.getPath(), caller, body, secured.signer());
            }
        } catch (IOException | HttpException | ProblemException e) {
            LOG.debug("A connection from another replica ended", e);
        } finally {
            callers.remove(plain);
            Wire.abort(plain);
        }
    }

    private void respond(
            DefaultBHttpServerConnection http,
            BatchingSocket plain,
            String path,
            String caller,
            byte[] body,
            MessageSigner signer)
            throws IOException, HttpException {
        ClassicHttpResponse response = new BasicClassicHttpResponse(HttpStatus.SC_OK);
        response.setHeader(HttpHeaders.TRANSFER_ENCODING, "chunked");
        response.setEntity(new EntityTemplate(-1, ContentType.APPLICATION_OCTET_STREAM, null, output -> {
            ResponseWriter writer = new ResponseWriter(output, plain, signer);
            writer.end(handle(path, caller, body, writer));
        }));
        http.sendResponseHeader(response);
        http.sendResponseEntity(response);
        http.flush();
    }

    private @Nullable Problem handle(String path, String caller, byte[] body, ResponseWriter writer) {
        try {
            requireNonNull(handlers.get(path), path).handle(caller, body, writer);
            return null;
        } catch (IOException | RuntimeException e) {
            return problemOf(e);
        }
    }

    /** What another replica is told of a failure. One that is no {@link ProblemException} is logged here. */
    public static Problem problemOf(Throwable failure) {
        if (failure instanceof ProblemException problem) {
            return problem.problem();
        }
        LOG.error("Work for another replica failed", failure);
        return ErrorCode.INTERNAL_ERROR
                .because("A replica failed. Its log has the cause.")
                .problem();
    }

    /** Breaks off all that is being served to a process, and so frees its memory. */
    public void abort(String caller) {
        callers.forEach((socket, process) -> {
            if (process.equals(caller)) {
                Wire.abort(socket);
            }
        });
    }

    @Override
    public void close() throws IOException {
        ServerSocket bound = listener;
        if (bound != null) {
            bound.close();
        }
        callers.keySet().forEach(Wire::abort);
    }
}
