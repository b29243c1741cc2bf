package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.ServerPool;
import java.util.ArrayList;
import java.util.List;

/** The selected interfaces of Sortie and the selected peers, which are opened and closed together. */
public record Competitors(List<Competitor> all) implements AutoCloseable {
    public static Competitors open(Options options, ServerPool servers) throws Exception {
        var competitors = new Competitors(new ArrayList<>());
        try {
            for (SortieInterface sortieInterface : options.interfaces()) {
                competitors.all.add(sortieInterface.open(servers));
            }
            for (Peer peer : options.peers()) {
                peer.open(options, servers.temporaryDirectory()).ifPresent(competitors.all::add);
            }
        } catch (Exception failure) {
            competitors.close();
            throw failure;
        }
        return competitors;
    }

    @Override
    public void close() throws Exception {
        for (Competitor competitor : all) {
            competitor.close();
        }
    }
}
