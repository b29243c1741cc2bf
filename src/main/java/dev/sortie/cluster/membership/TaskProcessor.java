package dev.sortie.cluster.membership;

import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.Processor;
import dev.sortie.job.catalog.Catalog;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Work as Jet runs it: one processor on each member, which does that member's share on a thread of its own. */
final class TaskProcessor extends AbstractProcessor {
    private static final Duration CHECK_EVERY = Duration.ofMillis(50);

    private final Descriptor descriptor;
    private @Nullable Thread task;
    private volatile boolean cancelled;

    /** All that crosses the member port for a Jet job. */
    sealed interface Descriptor extends SupplierEx<Processor> {
        /** Does the share of {@code member}, whose processor is number {@code index} of {@code count}. */
        void run(HazelcastMember member, int index, int count, BooleanSupplier cancelled);

        @Override
        default Processor getEx() {
            return new TaskProcessor(this);
        }
    }

    /** The tasks that the replica with an upload or a compaction has for some {@code processes}. */
    record TaskGroup(UUID group, String coordinator, Set<String> processes) implements Descriptor {
        @Override
        public void run(HazelcastMember member, int index, int count, BooleanSupplier cancelled) {
            if (processes.contains(member.self.process())) {
                member.runners.tasks().run(group, coordinator, cancelled);
            }
        }
    }

    /** The tasks of a job that the catalog lists. */
    record JobTasks(UUID job) implements Descriptor {
        @Override
        public void run(HazelcastMember member, int index, int count, BooleanSupplier cancelled) {
            member.runners.jobs().work(job, index, count, cancelled);
        }
    }

    private TaskProcessor(Descriptor descriptor) {
        this.descriptor = descriptor;
    }

    /** Jet can cancel only between calls of {@link #complete}, so the work needs its own thread. */
    @Override
    protected void init(Context context) {
        HazelcastMember member = HazelcastMember.of(context.hazelcastInstance());
        int index = context.globalProcessorIndex();
        int count = context.totalParallelism();
        task = Thread.ofPlatform()
                .name("sortie-task")
                .daemon()
                .start(() -> descriptor.run(member, index, count, () -> cancelled));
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
