package dev.sortie.runtime.thread;

import dev.sortie.runtime.metrics.JobLogContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one piece of work on several threads, of which the caller's is the first.
 *
 * <p>Each lane in a loop <em>claims</em> the next part of the work, one lane at a time; does it, alongside the others;
 * and takes its <em>turn</em>, in the order of the claims, to hand on what it made. So a part stays in one core's cache
 * from start to end, there are no queues, and the failure that is thrown is the first in the order of the work. The
 * threads belong to the request, so a slow client holds up nobody else.
 */
public final class OrderedPipeline {
    private final ReentrantLock claiming = new ReentrantLock();

    /** Guarded by {@link #claiming}. */
    private long claims;

    private boolean exhausted;

    /** Written under this object's monitor. */
    private volatile long currentTurn;

    private volatile @Nullable Throwable failure;

    /** One thread's share of the work. */
    public interface Worker {
        /** Takes the next part. Returning false ends all lanes, once they have finished the parts that they hold. */
        boolean claim() throws IOException;

        void work() throws IOException;
    }

    private OrderedPipeline() {}

    /** Makes the lanes, on the calling thread, and returns when all have ended. */
    public static void run(int count, Function<Ticket, Worker> factory) throws IOException {
        OrderedPipeline pipeline = new OrderedPipeline();
        List<Ticket> tickets =
                Stream.generate(() -> pipeline.new Ticket()).limit(count).toList();
        List<Worker> workers = tickets.stream().map(factory).toList();
        pipeline.runAll(count, index -> pipeline.loop(workers.get(index), tickets.get(index)));
        if (pipeline.failure instanceof IOException e) {
            throw e;
        }
    }

    /** Runs a task for each index below the count, on up to so many threads. */
    public static void forEach(int threads, int count, IntConsumer task) {
        AtomicInteger next = new AtomicInteger();
        fork(Math.min(threads, count), _ -> {
            for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                task.accept(index);
            }
        });
    }

    /** Runs {@code task} once on each of {@code threads} threads, passing the thread's number, and waits for all. */
    public static void fork(int threads, IntConsumer task) {
        new OrderedPipeline().runAll(threads, task);
    }

    private void runAll(int threads, IntConsumer task) {
        Thread.Builder builder = Thread.ofPlatform().name("sortie-worker").daemon();
        List<Thread> helpers = new ArrayList<>();
        guard(() -> {
            IntStream.range(1, threads).forEach(thread -> {
                helpers.add(builder.start(JobLogContext.propagate(() -> guard(() -> task.accept(thread)))));
            });
            if (threads > 0) {
                task.accept(0);
            }
        });
        helpers.forEach(helper -> waitUninterruptibly(helper::join));
        if (failure instanceof RuntimeException e) {
            throw e;
        }
        if (failure instanceof Error e) {
            throw e;
        }
    }

    private void guard(Runnable loop) {
        try {
            loop.run();
        } catch (RuntimeException | Error e) {
            fail(e);
        }
    }

    private void loop(Worker worker, Ticket ticket) {
        try {
            while (claim(worker, ticket)) {
                worker.work();
                ticket.await();
                passTurn();
            }
        } catch (IOException | RuntimeException e) {
            ticket.await();
            fail(e);
        }
    }

    private boolean claim(Worker worker, Ticket ticket) throws IOException {
        claiming.lock();
        try {
            if (exhausted || failure != null) {
                return false;
            }
            ticket.number = claims++;
            exhausted = true;
            boolean claimed = worker.claim();
            exhausted = !claimed;
            return claimed;
        } finally {
            claiming.unlock();
        }
    }

    private synchronized void passTurn() {
        currentTurn = currentTurn + 1;
        notifyAll();
    }

    private synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        notifyAll();
    }

    /** Lanes share buffers that are freed when they end, so none may be left running. */
    private static void waitUninterruptibly(Wait wait) {
        boolean interrupted = false;
        for (boolean done = false; !done; ) {
            try {
                wait.run();
                done = true;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @FunctionalInterface
    private interface Wait {
        void run() throws InterruptedException;
    }

    /** A lane's place in the order. Once it has its turn, it keeps it until its part is done. */
    public final class Ticket {
        private long number;

        private Ticket() {}

        /** Waits until all earlier parts are done. If one of them failed, this ends the lane by an exception. */
        public void await() {
            if (currentTurn != number) {
                waitUninterruptibly(() -> {
                    synchronized (OrderedPipeline.this) {
                        while (currentTurn != number && failure == null) {
                            OrderedPipeline.this.wait();
                        }
                    }
                });
            }
            if (failure != null) {
                throw new CancellationException();
            }
        }
    }
}
