package dev.sortie.benchmark.competitors;

import dev.sortie.benchmark.Options;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The other programs that Sortie is compared with, as selected by {@code --peers}. */
public enum Peer {
    DUCKDB,
    POLARS,
    SORT,
    /** Runs only if it is named. It is compared with {@code store-cluster}, and is never the "fastest peer". */
    SPARK;

    /** Empty if the peer is optional and not installed. */
    public Optional<? extends Competitor> open(Options options, Path temporaryDirectory) throws Exception {
        return switch (this) {
            case DUCKDB -> Optional.of(new DuckDb(temporaryDirectory));
            case POLARS -> Polars.start(options.python(), Map.of());
            case SORT -> Optional.of(new GnuSort(temporaryDirectory));
            case SPARK -> Optional.of(Spark.start(temporaryDirectory));
        };
    }
}
