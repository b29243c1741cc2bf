package dev.sortie.cluster.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/**
 * The catalog with its real Raft nodes and log files, on a simulated network, clock and disk. {@code -Dhistories=N} runs more
 * histories, and {@code -Dseed=N} starts at another.
 */
class SimulationTest {
    private static final int HISTORIES = Integer.getInteger("histories", 200);
    private static final long FIRST_SEED = Long.getLong("seed", 0);
    private static final Logger LOG = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private static final Level USUAL_LEVEL = LOG.getLevel();

    @BeforeAll
    static void silenceThousandsOfElections() {
        LOG.setLevel(HISTORIES == 1 ? Level.INFO : Level.OFF);
    }

    @AfterAll
    static void restoreLog() {
        LOG.setLevel(USUAL_LEVEL);
    }

    private static Map<String, Long> simulate(Consumer<Simulation> plantFault) {
        Map<String, Long> counts = new TreeMap<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + HISTORIES; seed++) {
            Simulation simulation = new Simulation(seed, counts);
            plantFault.accept(simulation);
            try {
                simulation.run();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With the seed " + seed + ": " + e.getMessage(), e);
            }
            simulation.callers.histories.forEach(
                    history -> counts.merge("answered calls", history.answered(), Long::sum));
        }
        return counts;
    }

    @Test
    void everyHistoryIsLinearizableAndEndsInAWorkingCluster() {
        Map<String, Long> counts = simulate(_ -> {});
        System.out.println(HISTORIES + " histories: " + counts);
        assertThat(counts.get("answered calls")).isGreaterThan(20L * HISTORIES);
    }

    @Test
    void findsReadsThatDoNotCatchUp() {
        assertThatThrownBy(() -> simulate(simulation -> simulation.callers.readsStaleState = true))
                .hasMessageContaining("linearizable");
    }

    @Test
    void findsWritesThatAreNotSynced() {
        assertThatThrownBy(() -> simulate(simulation -> simulation.disksLie = true))
                .hasMessageContaining("linearizable");
    }

    @Test
    void aSeedGivesTheSameHistoryEachTime() {
        List<String> runs = Stream.generate(() -> new Simulation(3, new TreeMap<>()))
                .limit(2)
                .map(simulation -> {
                    simulation.run();
                    return simulation.callers.histories.toString();
                })
                .toList();
        assertThat(runs.getFirst()).contains("Create").isEqualTo(runs.getLast());
    }
}
