package dev.sortie.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a result goes, and how it is packed. */
final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description =
                    "Write here instead of to standard output. It may be an input, and is replaced only on success.")
    @Nullable
    Path file;

    @Option(
            names = "--compress",
            paramLabel = "zstd|gzip",
            description = "Compress the result. An OUT that ends in .zst or .gz does so too.")
    private @Nullable String compress;

    /** The parameter {@code compress}, if it is asked for. */
    Map<String, List<String>> parameters() {
        String name = String.valueOf(file).toLowerCase(Locale.ROOT);
        String packing =
                compress != null ? compress : name.endsWith(".gz") ? "gzip" : name.endsWith(".zst") ? "zstd" : null;
        return packing == null ? Map.of() : Map.of("compress", List.of(packing));
    }
}
