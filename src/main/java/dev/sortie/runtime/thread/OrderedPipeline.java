package dev.sortie.runtime.thread;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Processes a sequence of items on several threads, including the caller's, and keeps the output in order.
 *
 * <p>Each worker repeats three steps. It <em>claims</em> the next item under a lock, which gives it a {@link Ticket};
 * processes the item in parallel with the others; and waits for its <em>turn</em>, in ticket order, to emit the output.
 * An item thus stays in one core's cache, no queues are needed, and the exception thrown is that of the earliest failing
 * item. The threads belong to one request, so a slow client blocks nobody else.
 */
public final class OrderedPipeline {
    private final ReentrantLock claiming = new ReentrantLock();

    /** Guarded by {@link #claiming}. */
    private long claims;

    private boolean exhausted;

    /** Written under this object's monitor. */
    private volatile long currentTurn;

    private volatile @Nullable Throwable failure;

    /** The state and the steps of one thread. */
    public interface Worker {
        /** Claims the next item. Returning false stops all workers, once they have finished their current items. */
        boolean claim() throws IOException;

        void work() throws IOException;
    }

    private OrderedPipeline() {}

    /** Creates {@code count} workers on the calling thread, runs them, and returns when all have stopped. */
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

    /** Runs {@code task} once on each of {@code threads} threads, passing the thread's number, and waits for all. */
    public static void fork(int threads, IntConsumer task) {
        new OrderedPipeline().runAll(threads, task);
    }

    /** Runs {@code action} for each item on up to {@code threads} threads, and begins no more after one has failed. */
    public static <T> void forEach(Collection<T> items, int threads, Consumer<T> action) {
        Queue<T> left = new ConcurrentLinkedQueue<>(items);
        fork(Math.min(threads, items.size()), _ -> {
            try {
                for (T item; (item = left.poll()) != null; ) {
                    action.accept(item);
                }
            } finally {
                left.clear();
            }
        });
    }

    private void runAll(int threads, IntConsumer task) {
        Thread.Builder builder = Thread.ofPlatform().name("sortie-worker").daemon();
        List<Thread> helpers = new ArrayList<>();
        guard(() -> {
            for (int thread = 1; thread < threads; thread++) {
                int number = thread;
                helpers.add(builder.start(RequestContext.propagate(() -> guard(() -> task.accept(number)))));
            }
            if (threads > 0) {
                task.accept(0);
            }
        });
        helpers.forEach(OrderedPipeline::joinUninterruptibly);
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
                ticket.pass();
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
            ticket.passed = false;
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

    public static void joinUninterruptibly(Thread thread) {
        waitUninterruptibly(thread::join);
    }

    /** Ignores interrupts while waiting: the caller frees shared buffers afterwards, so no worker may still run. */
    public static void waitUninterruptibly(Wait wait) {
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

    /** A wait that can be repeated after an interrupt. */
    @FunctionalInterface
    public interface Wait {
        void run() throws InterruptedException;
    }

    /** A worker's place in the output order. Once its turn comes, the worker keeps it until it passes it on or its item is done. */
    public final class Ticket {
        private long number;
        private boolean passed;

        private Ticket() {}

        /** Waits until all earlier items are done. Throws {@link CancellationException} if one of them failed. */
        public void await() {
            if (!passed && currentTurn != number) {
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

        /** Waits for the turn and passes it on, so that the rest of the item's work runs in parallel again. */
        public void pass() {
            await();
            if (!passed) {
                passed = true;
                passTurn();
            }
        }
    }
}
