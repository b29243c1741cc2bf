package dev.sortie.server.connection;

import java.time.Duration;
import org.apache.catalina.connector.Connector;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.stereotype.Component;

/** Ends the request threads of a burst soon after it. Under Tomcat's minute, a trickle of requests keeps them all alive. */
@Component
class IdleThreads implements TomcatConnectorCustomizer {
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(2);

    @Override
    public void customize(Connector connector) {
        connector.setProperty("threadsMaxIdleTime", String.valueOf(LONGEST_IDLE.toMillis()));
    }
}
