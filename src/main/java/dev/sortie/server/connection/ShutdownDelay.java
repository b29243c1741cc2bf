package dev.sortie.server.connection;

import java.time.Duration;
import org.springframework.context.SmartLifecycle;

/**
 * Delays shutdown until a load balancer has noticed it. Spring first fails the readiness probe, then stops this bean,
 * whose default phase stops first, and only then closes the port.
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
