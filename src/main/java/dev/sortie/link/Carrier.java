package dev.sortie.link;

import com.hazelcast.jet.config.EdgeConfig;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.core.Edge;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.core.Vertex;
import com.hazelcast.jet.core.processor.Processors;
import java.io.EOFException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The Jet light job behind a pipe: a source at the writer, and an edge to a sink at the reader. Jet runs both vertices on
 * every member, and they do nothing on the others. A processor whose end is broken throws, which fails the job, and the
 * job's failure breaks the other end.
 */
final class Carrier implements ProcessorSupplier {
    private static final long serialVersionUID = 1;

    private final Pipe pipe;
    private final boolean source;
    private transient @Nullable Pipes pipes;
    private transient @Nullable PipeEnd end;

    private Carrier(Pipe pipe, boolean source) {
        this.pipe = pipe;
        this.source = source;
    }

    /** Submits the job. However that ends, the local end is broken by then unless it has seen the last parcel. */
    static void start(Node node, Pipe pipe, PipeEnd local) {
        DAG dag = new DAG();
        Vertex source = dag.newVertex("source", new Carrier(pipe, true)).localParallelism(1);
        Vertex sink = dag.newVertex("sink", new Carrier(pipe, false)).localParallelism(1);
        dag.edge(Edge.between(source, sink)
                .distributeTo(Pipe.find(node, pipe.reader()).getAddress())
                .allToOne("")
                .setConfig(new EdgeConfig().setQueueSize(Pipe.PARCELS)));
        Node.reaching(() -> node.instance()
                .getJet()
                .newLightJob(dag, new JobConfig().setMetricsEnabled(false))
                .getFuture()
                .whenComplete((_, cause) -> local.fail(cause != null ? cause : new EOFException())));
    }

    @Override
    public void init(Context context) {
        pipes = Node.of(context.hazelcastInstance()).pipes();
        pipes.jobs.incrementAndGet();
        UUID self = context.hazelcastInstance().getCluster().getLocalMember().getUuid();
        if (self.equals(source ? pipe.writer() : pipe.reader())) {
            end = pipes.find(pipe.id());
            if (end == null) {
                throw new IllegalStateException("An end of the pipe has been closed");
            }
        }
    }

    @Override
    public Collection<? extends Processor> get(int count) {
        return List.of(
                switch (end) {
                    case PipeWriter writer -> new Source(writer);
                    case PipeReader reader -> new Target(reader);
                    case null -> Processors.noopP().get();
                });
    }

    @Override
    public void close(@Nullable Throwable error) {
        if (end != null) {
            end.fail(error != null ? error : new EOFException());
        }
        if (pipes != null) {
            pipes.jobs.decrementAndGet();
        }
    }

    @Override
    public boolean initIsCooperative() {
        return true;
    }

    @Override
    public boolean closeIsCooperative() {
        return true;
    }

    private static final class Source extends AbstractProcessor {
        private final PipeWriter writer;
        private byte @Nullable [] pending;

        Source(PipeWriter writer) {
            this.writer = writer;
        }

        /** It waits for parcels, so it needs a thread of its own. */
        @Override
        public boolean isCooperative() {
            return false;
        }

        @Override
        public boolean complete() {
            byte[] parcel = pending != null ? pending : writer.take();
            pending = parcel == null || tryEmit(parcel) ? null : parcel;
            return pending == null && writer.ended;
        }
    }

    private static final class Target extends AbstractProcessor {
        private final PipeReader reader;

        Target(PipeReader reader) {
            this.reader = reader;
        }

        @Override
        public boolean tryProcess() {
            reader.checkIntact();
            return true;
        }

        @Override
        protected boolean tryProcess(int ordinal, Object parcel) {
            reader.deliver((byte[]) parcel);
            return true;
        }
    }
}
