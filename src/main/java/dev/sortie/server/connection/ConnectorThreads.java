package dev.sortie.server.connection;

import dev.sortie.runtime.error.FatalError;
import jakarta.annotation.PostConstruct;
import java.lang.invoke.MethodHandles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Exits if Tomcat's acceptor or poller thread dies, as after an {@link OutOfMemoryError}. Tomcat does not restart them,
 * so the port would stay open without serving. Tomcat has no hook for this, so the threads are recognized by name.
 */
@Component
class ConnectorThreads implements Thread.UncaughtExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectorThreads.class);

    /** A constant, because the heap may be too full to build a string when it is needed. */
    private static final String REASON = "Tomcat's acceptor or poller has died, so the process exits.";

    @PostConstruct
    void install() throws IllegalAccessException {
        MethodHandles.lookup().ensureInitialized(FatalError.class);
        Thread.setDefaultUncaughtExceptionHandler(this);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable cause) {
        if (thread.getName().endsWith("-Acceptor") || thread.getName().endsWith("-Poller")) {
            FatalError.exit(REASON, cause);
        }
        LOG.error("The thread {} has died.", thread.getName(), cause);
    }
}
