package dev.sortie.server.audit;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.sortie.runtime.thread.PeriodicTask;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Passes the audit log on to the root logger's appenders in batches. Formatting a line as JSON would add a fifth to the time of a
 * small sort, and Logback's {@code AsyncAppender}, which wakes its thread for each, a seventh. Nothing is dropped: a request
 * that finds the queue full writes it out.
 */
@Component
class AuditQueue extends UnsynchronizedAppenderBase<ILoggingEvent> implements AutoCloseable {
    private static final Duration WRITE_EVERY = Duration.ofMillis(100);
    private static final int CAPACITY = 1000;

    private final LoggerContext logging = (LoggerContext) LoggerFactory.getILoggerFactory();
    private final Logger audit = logging.getLogger(AuditLog.NAME);
    private final BlockingQueue<ILoggingEvent> lines = new ArrayBlockingQueue<>(CAPACITY);
    private final PeriodicTask writing = new PeriodicTask();

    /** Leaves the logger alone if the operator's configuration keeps it from the root logger. */
    AuditQueue() {
        if (audit.isAdditive()) {
            setContext(logging);
            start();
            audit.addAppender(this);
            audit.setAdditive(false);
            writing.start("audit-log", WRITE_EVERY, this::write);
        }
    }

    @Override
    protected void append(ILoggingEvent line) {
        // An event takes these from whichever thread first asks for them.
        line.getThreadName();
        line.getMDCPropertyMap();
        while (!lines.offer(line)) {
            write();
        }
    }

    private synchronized void write() {
        for (ILoggingEvent line; (line = lines.poll()) != null; ) {
            logging.getLogger(Logger.ROOT_LOGGER_NAME).callAppenders(line);
        }
    }

    /** Requests have ended by now. */
    @Override
    public void close() {
        writing.close();
        write();
    }
}
