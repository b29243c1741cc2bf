package dev.sortie.cluster.consensus;

import io.microraft.RaftConfig;
import io.microraft.exception.RaftNodeFatalException;
import io.microraft.executor.RaftNodeExecutor;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;

/**
 * MicroRaft's executor and clock, on an event loop. Its shortest heartbeat period is a second, which is too slow to replace a
 * paused leader within three. So its time runs {@link #SPEED} times as fast as ours.
 */
final class RaftTime extends Clock implements RaftNodeExecutor {
    private static final int SPEED = 3;

    private final EventLoop loop;

    RaftTime(EventLoop loop) {
        this.loop = loop;
    }

    /** In real time: a heartbeat every 333 ms, and an election after 1.3 s without one, repeated every 333 ms. */
    static RaftConfig.RaftConfigBuilder timeouts() {
        return RaftConfig.newBuilder()
                .setLeaderHeartbeatPeriodSecs(1)
                .setLeaderHeartbeatTimeoutSecs(4)
                .setLeaderElectionTimeoutMillis(1000);
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(() -> run(task));
    }

    @Override
    public void submit(Runnable task) {
        execute(task);
    }

    @Override
    public void schedule(Runnable task, long delay, TimeUnit unit) {
        loop.schedule(() -> run(task), unit.toMillis(delay) / SPEED);
    }

    private static void run(Runnable task) {
        try {
            task.run();
        } catch (RaftNodeFatalException reported) {
            // The node has logged it, terminated and told its listener.
            return;
        }
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(loop.millis() * SPEED);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("This clock only measures durations");
    }
}
