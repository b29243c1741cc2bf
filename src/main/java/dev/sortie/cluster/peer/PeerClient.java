package dev.sortie.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.thread.RequestContext;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;

/**
 * Calls other replicas' peer ports over pooled connections. Thread-safe.
 *
 * <p>A stream is silent for as long as the user's client is slow, so most calls have no timeout. Instead, the {@code
 * PeerMonitor} aborts them when it finds the replica unresponsive or lost.
 */
public final class PeerClient {
    private static final int CONNECT_MILLIS = 2000;
    private static final int BRIEF_MILLIS = 3000;
    private static final int MAX_IDLE = 32;

    private final String process;
    private final Supplier<PeerSecurity> security;
    private final Map<Peer, BlockingDeque<Connection>> idle = new ConcurrentHashMap<>();
    private final Map<Connection, Wait> busy = new ConcurrentHashMap<>();
    private final PeerFaults faults = new PeerFaults();
    private final Executor threads = task -> Thread.startVirtualThread(RequestContext.propagate(task));

    /** How long a call waits for a silent replica. */
    public enum Wait {
        /** Three seconds, for the calls that find out whether it responds. */
        BRIEFLY,
        /** Until it is unresponsive, where another replica could serve instead. */
        WHILE_RESPONSIVE,
        UNTIL_LOST
    }

    private static final class Connection {
        final Peer peer;
        final BatchingSocket plain = new BatchingSocket();
        final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(Http1Config.DEFAULT);

        /** Null until it is connected. */
        @Nullable
        MessageSigner signer;

        volatile boolean aborted;

        Connection(Peer peer) {
            this.peer = peer;
        }

        void abort() {
            aborted = true;
            Closer.closeQuietly(plain);
        }
    }

    /** {@code security} is first needed for a call, which a lone replica never makes. */
    public PeerClient(String process, Supplier<PeerSecurity> security) {
        this.process = process;
        this.security = security;
    }

    /** Asks for a single answer. */
    public <Q, A> A call(Peer peer, Endpoint<Q, A> endpoint, Q request, Wait wait) {
        try (ResponseReader<A> response = open(peer, endpoint, request, wait)) {
            A answer = response.nextMessage();
            if (answer == null || response.nextMessage() != null) {
                throw faults.report(peer, endpoint.path(), new IOException("The response is not one message"));
            }
            return answer;
        }
    }

    public <Q, A> CompletableFuture<A> callAsync(Peer peer, Endpoint<Q, A> endpoint, Q request, Wait wait) {
        return CompletableFuture.supplyAsync(() -> call(peer, endpoint, request, wait), threads);
    }

    public <Q, A> CompletableFuture<ResponseReader<A>> openAsync(
            Peer peer, Endpoint<Q, A> endpoint, Q request, Wait wait) {
        return CompletableFuture.supplyAsync(() -> open(peer, endpoint, request, wait), threads);
    }

    /** Requests a stream. A stale pooled connection is retried, so the peer may receive the request twice. */
    public <Q, A> ResponseReader<A> open(Peer peer, Endpoint<Q, A> endpoint, Q request, Wait wait) {
        byte[] body = endpoint.json().writeValueAsBytes(request);
        Connection reused = idleTo(peer).pollFirst();
        Connection connection = reused != null ? reused : new Connection(peer);
        busy.put(connection, wait);
        Function<Exception, ProblemException> failure = cause -> classify(connection, endpoint.path(), wait, cause);
        try {
            InputStream content = exchange(connection, endpoint.path(), body, wait);
            MessageSigner signer = requireNonNull(connection.signer);
            return new ResponseReader<>(
                    content, signer, endpoint.answer(), failure, ended -> release(connection, ended));
        } catch (IOException | HttpException e) {
            boolean mayHaveBeenStale = reused != null && !reused.aborted && !(e instanceof SocketTimeoutException);
            ProblemException problem = mayHaveBeenStale ? null : failure.apply(e);
            release(connection, false);
            if (problem != null) {
                throw problem;
            }
            return open(peer, endpoint, request, wait);
        }
    }

    /** Decides whether a failed call means that the peer is gone, or is a fault that an operator should see. */
    private ProblemException classify(Connection connection, String path, Wait wait, Exception cause) {
        Peer peer = connection.peer;
        if (connection.aborted) {
            return wait == Wait.UNTIL_LOST ? lost() : faults.report(peer, path, new IOException("It is unresponsive"));
        }
        return faults.meansGone(peer, connection.signer != null, cause) ? lost() : faults.report(peer, path, cause);
    }

    private InputStream exchange(Connection connection, String path, byte[] body, Wait wait)
            throws IOException, HttpException {
        MessageSigner signer = connection.signer != null ? connection.signer : connect(connection);
        connection.plain.setSoTimeout(wait == Wait.BRIEFLY ? BRIEF_MILLIS : 0);
        String to = connection.peer.process();
        ClassicHttpRequest request = new BasicClassicHttpRequest("POST", path);
        request.setHeader(HttpHeaders.HOST, connection.peer.name());
        request.setHeader(HttpHeaders.CONTENT_LENGTH, body.length);
        request.setHeader(Wire.FROM, process);
        request.setHeader(Wire.TO, to);
        String onBehalfOf = URLEncoder.encode(RequestContext.caller(), UTF_8);
        request.setHeader(Wire.ON_BEHALF_OF, onBehalfOf);
        String traceParent = Objects.requireNonNullElse(RequestContext.traceParent(), "");
        request.setHeader(Wire.TRACE_PARENT, traceParent);
        byte[] signature = signer.sign(Wire.context(path, process, to, onBehalfOf, traceParent), body);
        request.setHeader(Wire.SIGNATURE, HexFormat.of().formatHex(signature));
        request.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_JSON));
        connection.http.sendRequestHeader(request);
        connection.http.sendRequestEntity(request);
        connection.http.flush();
        ClassicHttpResponse response = connection.http.receiveResponseHeader();
        if (response == null || response.getCode() == HttpStatus.SC_GONE) {
            throw new EOFException("The process no longer answers at this address");
        }
        if (response.getCode() != HttpStatus.SC_OK) {
            throw new IOException("The request was rejected: " + response.getReasonPhrase());
        }
        connection.http.receiveResponseEntity(response);
        return response.getEntity().getContent();
    }

    private MessageSigner connect(Connection connection) throws IOException {
        connection.plain.setTcpNoDelay(true);
        connection.plain.connect(connection.peer.address(), CONNECT_MILLIS);
        PeerSecurity.Secured secured = security.get().connect(connection.plain);
        connection.http.bind(secured.socket());
        connection.signer = secured.signer();
        faults.connected(connection.peer);
        return secured.signer();
    }

    private BlockingDeque<Connection> idleTo(Peer peer) {
        return idle.computeIfAbsent(peer, _ -> new LinkedBlockingDeque<>(MAX_IDLE));
    }

    private void release(Connection connection, boolean reusable) {
        if (busy.remove(connection) != null
                && !(reusable && !connection.aborted && idleTo(connection.peer).offerFirst(connection))) {
            connection.abort();
        }
    }

    /** Aborts the calls to {@code peer} that were made with {@code wait}. */
    public void abort(Peer peer, Wait wait) {
        busy.forEach((connection, waits) -> {
            if (waits == wait && connection.peer.equals(peer)) {
                connection.abort();
            }
        });
    }

    public void closeIdle(Peer peer) {
        BlockingDeque<Connection> connections = idle.remove(peer);
        if (connections != null) {
            connections.forEach(Connection::abort);
        }
    }

    public static ProblemException lost() {
        return ErrorCode.REPLICA_LOST.because("A replica was lost. Try again shortly.");
    }
}
