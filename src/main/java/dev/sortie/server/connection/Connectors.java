package dev.sortie.server.connection;

import java.time.Duration;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.AbstractProtocol;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Fits the connectors of the API and of the management port to the {@link ConnectionBudget}. */
@Component
class Connectors implements TomcatConnectorCustomizer {
    private static final Logger LOG = LoggerFactory.getLogger(Connectors.class);
    private static final String MAX_CONNECTIONS = "server.tomcat.max-connections";
    private static final int DEFAULT_PORT = 8080;

    /** Probes and scrapes send their request at once, so a silent connection only occupies a slot that they may need. */
    private static final Duration MANAGEMENT_TIMEOUT = Duration.ofSeconds(5);

    /** Ends the threads of a burst soon after it. With Tomcat's default of a minute, a trickle of requests keeps all alive. */
    private static final Duration MAX_THREAD_IDLE = Duration.ofSeconds(2);

    private final ConnectionBudget budget = ConnectionBudget.ofThisProcess();
    private final Binder settings;
    private final LongPolls longPolls;
    private final ApiConnections connections;

    Connectors(Environment environment, LongPolls longPolls, ApiConnections connections) {
        this.connections = connections;
        this.longPolls = longPolls;
        this.settings = Binder.get(environment);
    }

    /** Spring applies its own defaults after this, so the work waits until the connector is initialised. */
    @Override
    public void customize(Connector connector) {
        connector.setProperty("threadsMaxIdleTime", String.valueOf(MAX_THREAD_IDLE.toMillis()));
        connector.addLifecycleListener(event -> {
            if (event.getType().equals(Lifecycle.BEFORE_INIT_EVENT)) {
                if (connector.getPort() == setting("server.port", DEFAULT_PORT)) {
                    configureApi(connector);
                } else {
                    configureManagement(connector);
                }
            }
        });
    }

    private void configureApi(Connector connector) {
        int limit = apiLimit();
        int bufferSize = budget.bufferSize(limit);
        set(connector, "maxConnections", limit);
        // A thread for each connection, so that clients that stall or wait for memory leave threads for the others.
        int threads = setting("server.tomcat.threads.max", limit);
        set(connector, "maxThreads", threads);
        longPolls.allow(Math.min(limit, threads) / 2);
        connections.watch((AbstractProtocol<?>) connector.getProtocolHandler());
        setBuffers(connector, bufferSize);
        // Delay "100 Continue" until the body is read, so that a rejected request is rejected before its upload.
        set(connector, "continueResponseTiming", "onRead");
        LOG.info("The API takes {} connections at once, with buffers of {} KB.", limit, bufferSize >> 10);
    }

    private int apiLimit() {
        int wanted = setting(MAX_CONNECTIONS, budget.defaultLimit());
        // To Tomcat, -1 means no limit.
        if (wanted > 0 && wanted <= budget.maxLimit()) {
            return wanted;
        }
        int highest = budget.maxLimit();
        String warning =
                "{} is lowered from {} to {}, which is what the memory holds. More need a larger container or heap.";
        LOG.warn(warning, MAX_CONNECTIONS, wanted, highest);
        return highest;
    }

    /** The management port's buffers add at most 1/16 to the memory of the API's buffers. */
    private void configureManagement(Connector connector) {
        set(connector, "maxConnections", Math.ceilDiv(budget.defaultLimit(), 2));
        setBuffers(connector, ConnectionBudget.MIN_BUFFER);
        set(connector, "connectionTimeout", MANAGEMENT_TIMEOUT.toMillis());
        set(connector, "maxKeepAliveRequests", 1);
    }

    private int setting(String name, int otherwise) {
        return settings.bind(name, Integer.class).orElseGet(() -> otherwise);
    }

    private static void setBuffers(Connector connector, int size) {
        set(connector, "socket.directBuffer", true);
        set(connector, "socket.appReadBufSize", size);
        set(connector, "socket.appWriteBufSize", size);
    }

    private static void set(Connector connector, String property, Object value) {
        if (!connector.setProperty(property, value.toString())) {
            throw new IllegalStateException("Tomcat has no property " + property);
        }
    }
}
