package dev.sortie.benchmark;

import java.nio.file.Path;

/** The contenders that Sortie is compared with. */
enum Peer {
    DUCKDB,
    SORT;

    Contender open(Path temporaryDirectory) throws Exception {
        return switch (this) {
            case DUCKDB -> new DuckDb(temporaryDirectory);
            case SORT -> new GnuSort(temporaryDirectory);
        };
    }
}
