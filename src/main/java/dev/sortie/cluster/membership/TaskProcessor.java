package dev.sortie.cluster.membership;

import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.Processor;
import dev.sortie.job.catalog.Catalog;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A group of tasks as Jet runs it: one processor on each member, which calls the runner if that member has a task. */
final class TaskProcessor extends AbstractProcessor {
    private static final Duration CHECK_EVERY = Duration.ofMillis(50);

    private final Descriptor descriptor;
    private @Nullable Thread task;
    private volatile boolean cancelled;

    /** All that crosses the member port for a group. */
    record Descriptor(UUID group, String coordinator, Set<String> processes) implements SupplierEx<Processor> {
        @Override
        public Processor getEx() {
            return new TaskProcessor(this);
        }
    }

    private TaskProcessor(Descriptor descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    protected void init(Context context) {
        HazelcastMember member = HazelcastMember.of(context.hazelcastInstance());
        if (descriptor.processes().contains(member.self.process())) {
            // Jet can cancel only between calls of complete(), so the task needs its own thread.
            task = Thread.ofPlatform()
                    .name("sortie-task")
                    .daemon()
                    .start(() -> member.runner.run(descriptor.group(), descriptor.coordinator(), () -> cancelled));
        }
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    public boolean complete() {
        try {
            return task == null || task.join(CHECK_EVERY);
        } catch (InterruptedException e) {
            throw Catalog.interrupted();
        }
    }

    @Override
    public void close() {
        cancelled = true;
    }
}
