package dev.sortie.cluster;

import dev.sortie.engine.Input;
import dev.sortie.format.Block;
import dev.sortie.format.BlockSource;
import dev.sortie.job.Contents;
import dev.sortie.job.HeldRun;
import dev.sortie.job.Job;
import dev.sortie.job.Manifest;
import dev.sortie.job.ManifestFiles;
import dev.sortie.job.Replicas;
import dev.sortie.link.Node;
import dev.sortie.link.Peer;
import dev.sortie.link.Pipe;
import dev.sortie.link.PipeWriter;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Splits an upload across the replicas. It is the source of this replica's own share, and deals the other blocks out on
 * the way, each to the replica that has had the fewest bytes.
 */
final class Dealer implements BlockSource {
    private final Worker worker;
    private final Input input;
    private final Job job;
    private final int part;
    private final Replicas.Progress progress;
    private final List<Hand> hands = new ArrayList<>();
    private final List<CompletableFuture<Contents>> shares = new ArrayList<>();
    private long ownBytes;
    private long lines;

    /** Another replica's share. */
    private static final class Hand {
        final PipeWriter writer;
        long bytes;

        Hand(PipeWriter writer) {
            this.writer = writer;
        }
    }

    Dealer(Worker worker, Input input, Job job, int part, Replicas.Progress progress) {
        this.worker = worker;
        this.input = input;
        this.job = job;
        this.part = part;
        this.progress = progress;
        this.lines = input.layout().header().lines();
    }

    static ProblemException abandoned() {
        return Category.CONFLICT.because("Another share of this upload has failed.");
    }

    /** Returns once every share is sorted and copied. If any fails, the runs of all are deleted or left to the sweep. */
    Contents sort(UUID attempt) throws IOException {
        try {
            // An input that ended within its opening stays where it arrived.
            if (input.knownLength() < 0) {
                List<Peer> available = worker.available();
                Copies.choose(available, job.request().copies());
                available.stream().skip(1).forEach(peer -> dealIn(peer, attempt));
            }
            shares.add(sortOwnShare(attempt));
            return collect();
        } finally {
            hands.forEach(hand -> hand.writer.close());
        }
    }

    private void dealIn(Peer peer, UUID attempt) {
        Pipe pipe = worker.pipe(worker.node.self(), peer, Long.MAX_VALUE);
        Hand hand = new Hand(worker.node.pipes().writer(pipe, input.lease()));
        hands.add(hand);
        byte[] manifest = ManifestFiles.encode(Manifest.of(job).withLayout(input.layout()));
        shares.add(hand.writer.servedBy(peer, Worker.class, new SortShare(manifest, part, attempt, pipe)));
    }

    private CompletableFuture<Contents> sortOwnShare(UUID attempt) throws IOException {
        try {
            Input own = new Input(this, input.layout(), input.lease(), input.knownLength());
            Contents contents = worker.local.sortHere(own, job, part, _ -> progress.report(0));
            return CompletableFuture.completedFuture(Copies.spread(
                    worker,
                    contents,
                    HeldRun.runsOf(contents.runs()),
                    job.request().copies(),
                    attempt));
        } catch (ProblemException e) {
            hands.forEach(hand -> abandon(hand.writer));
            return CompletableFuture.failedFuture(e);
        }
    }

    private static void abandon(PipeWriter writer) {
        try {
            if (!writer.isFinished()) {
                SortShare.abandon(writer);
                writer.finish();
            }
        } catch (ProblemException broken) {
            writer.close();
        }
    }

    @Override
    public boolean next(Block block) throws IOException {
        while (true) {
            block.follows(lines);
            if (!input.blocks().next(block)) {
                hands.forEach(hand -> hand.writer.finish());
                return false;
            }
            int blockLines = input.layout().dialect().linesIn(block);
            lines += blockLines;
            progress.report(blockLines);
            Hand neediest = hands.stream()
                    .min(Comparator.comparingLong(hand -> hand.bytes))
                    .orElse(null);
            if (neediest == null || ownBytes <= neediest.bytes) {
                ownBytes += block.length();
                return true;
            }
            neediest.bytes += block.length();
            SortShare.send(block, neediest.writer);
        }
    }

    /** Of several failures, the one to tell is the first bad line, and else one that is not merely the echo of another. */
    private Contents collect() {
        Contents all = Contents.NONE;
        List<ProblemException> failures = new ArrayList<>();
        for (CompletableFuture<Contents> share : shares) {
            try {
                all = all.plus(Node.await(share));
            } catch (ProblemException e) {
                failures.add(e);
            }
        }
        if (failures.isEmpty()) {
            return all;
        }
        worker.node.askAll(Worker.class, new Worker.Delete(all.runs()));
        throw Collections.min(
                failures,
                Comparator.<ProblemException>comparingLong(
                                e -> Objects.requireNonNullElse(e.problem().line(), Long.MAX_VALUE))
                        .thenComparing(e -> e.problem().equals(abandoned().problem()))
                        .thenComparing(e -> e.category() == Category.UNAVAILABLE));
    }
}
