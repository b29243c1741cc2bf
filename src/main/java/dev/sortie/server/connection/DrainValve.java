package dev.sortie.server.connection;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/**
 * After an error response, reads and discards the rest of the request's body for up to 30 s. Many clients read no
 * response until they have sent everything, and would see only a reset. This is a valve because the servlet's stream is
 * closed once the response is complete, and Tomcat's own draining is bounded by size, not by time.
 *
 * <p>While connections are {@linkplain ApiConnections#areScarce scarce}, it closes each after its response, and reads only briefly.
 */
public final class DrainValve extends ValveBase {
    private static final Duration MAX_DRAIN_TIME = Duration.ofSeconds(30);

    private static final Duration BRIEF_DRAIN_TIME = Duration.ofSeconds(2);
    private static final Duration BRIEF_SILENCE = Duration.ofMillis(100);

    private final ApiConnections connections;

    public DrainValve(ApiConnections connections) {
        this.connections = connections;
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        boolean closes = connections.areScarce();
        if (closes) {
            response.setHeader(HttpHeaders.CONNECTION, "close");
        }
        getNext().invoke(request, response);
        org.apache.coyote.Request connection = request.getCoyoteRequest();

        if (response.getStatus() < HttpStatus.BAD_REQUEST.value() || response.isError() || !response.isCommitted()) {
            return;
        }

        long deadline = System.nanoTime() + (closes ? BRIEF_DRAIN_TIME : MAX_DRAIN_TIME).toNanos();
        try {
            Discard discard = new Discard();
            boolean more = !connection.isFinished();
            while (more && System.nanoTime() - deadline < 0 && (!closes || isSending(connection))) {
                more = connection.doRead(discard) >= 0;
            }
            if (closes) {
                connection.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
            }
        } catch (IOException clientHungUp) {
            connection.action(ActionCode.CLOSE_NOW, null);
        }
    }

    /** Looks without blocking, as a read would wait for a silent client until the socket's time-out. */
    private static boolean isSending(org.apache.coyote.Request connection) {
        long deadline = System.nanoTime() + BRIEF_SILENCE.toNanos();
        do {
            connection.action(ActionCode.AVAILABLE, true);
            if (connection.getAvailable() > 0) {
                return true;
            }
            LockSupport.parkNanos(BRIEF_SILENCE.toNanos() / 100);
        } while (System.nanoTime() - deadline < 0);
        return false;
    }

    private static final class Discard implements ApplicationBufferHandler {
        private ByteBuffer last = ByteBuffer.allocate(0);

        @Override
        public void setByteBuffer(ByteBuffer buffer) {
            last = buffer;
        }

        @Override
        public ByteBuffer getByteBuffer() {
            return last;
        }

        @Override
        public void expand(int size) {}
    }
}
