package dev.sortie.cluster.consensus;

import dev.sortie.job.catalog.CatalogState;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Linearizable reads on any replica (Ongaro, section 6.4). The leader confirms with a majority that it still leads, and names
 * its applied index. The read then waits until this replica has applied as much. Event loop only.
 */
final class ReadIndex {
    private final CatalogState state;
    private final Consumer<Message> toLeader;
    private final SortedMap<Long, CompletableFuture<Long>> unanswered = new TreeMap<>();
    private final List<Answered> answered = new ArrayList<>();
    private long nextId;

    private record Answered(long index, CompletableFuture<Long> future) {}

    ReadIndex(CatalogState state, Consumer<Message> toLeader, Random random) {
        this.state = state;
        this.toLeader = toLeader;
        // A random start keeps a late reply to a previous process from matching one of our requests.
        this.nextId = random.nextLong();
    }

    void begin(CompletableFuture<Long> future) {
        unanswered.put(nextId, future);
        toLeader.accept(new Message.ReadRequest(nextId++));
    }

    void onReply(Message.ReadReply reply) {
        CompletableFuture<Long> future = unanswered.remove(reply.id());
        if (future != null) {
            answered.add(new Answered(reply.appliedIndex(), future));
            afterChange();
        }
    }

    void afterChange() {
        long applied = state.appliedIndex();
        List<Answered> due =
                answered.stream().filter(read -> read.index() <= applied).toList();
        answered.removeIf(read -> read.index() <= applied || read.future().isDone());
        due.forEach(read -> read.future().complete(applied));
    }

    void resend() {
        unanswered.values().removeIf(CompletableFuture::isDone);
        unanswered.keySet().forEach(id -> toLeader.accept(new Message.ReadRequest(id)));
    }
}
