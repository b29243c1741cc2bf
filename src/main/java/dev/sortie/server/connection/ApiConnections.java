package dev.sortie.server.connection;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.coyote.AbstractProtocol;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** How full the API's port is. {@link Connectors} sets it up before the port opens. Thread-safe. */
@Component
public final class ApiConnections {
    private final AtomicInteger requests = new AtomicInteger();
    private volatile @Nullable AbstractProtocol<?> protocol;

    void watch(AbstractProtocol<?> api) {
        protocol = api;
    }

    /** Counts requests, each of which has a thread. */
    void addRequests(int count) {
        requests.addAndGet(count);
    }

    /** How many more connections could be accepted and served. */
    long free() {
        AbstractProtocol<?> api = requireNonNull(protocol);
        return Math.min(api.getMaxConnections() - api.getConnectionCount(), api.getMaxThreads() - requests.get());
    }

    /** From three quarters of the limit keep-alive is off, as an idle connection counts against no caller. */
    boolean areScarce() {
        AbstractProtocol<?> api = requireNonNull(protocol);
        return api.getConnectionCount() > api.getMaxConnections() / 4 * 3L;
    }
}
