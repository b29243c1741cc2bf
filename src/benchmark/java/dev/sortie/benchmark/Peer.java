package dev.sortie.benchmark;

import java.nio.file.Path;
import java.util.Optional;

/** The contenders that Sortie is compared with. */
enum Peer {
    DUCKDB,
    POLARS,
    SORT;

    /** Empty if the peer is optional and not installed. */
    Optional<Contender> open(Options options, Path temporaryDirectory) throws Exception {
        return switch (this) {
            case DUCKDB -> Optional.of(new DuckDb(temporaryDirectory));
            case POLARS -> Polars.start(options.python());
            case SORT -> Optional.of(new GnuSort(temporaryDirectory));
        };
    }
}
