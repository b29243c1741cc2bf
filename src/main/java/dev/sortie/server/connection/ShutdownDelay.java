package dev.sortie.server.connection;

import java.time.Duration;
import org.springframework.context.SmartLifecycle;

/**
 * Gives a load balancer time to notice that the service is stopping. Spring takes readiness down, then stops this, whose
 * default phase is the first to stop, and only then has the server refuse connections.
 */
final class ShutdownDelay implements SmartLifecycle {
    private final Duration delay;
    private volatile boolean running;

    ShutdownDelay(Duration delay) {
        this.delay = delay;
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        try {
            Thread.sleep(delay);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
