package dev.sortie.cli;

import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.storage.Storage;
import dev.sortie.runtime.memory.MemoryBudget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;
import picocli.CommandLine.Option;

/** The memory, threads and temporary directory of a local sort. */
final class ResourceOptions {
    /** Under {@code ulimit -v}, memory defaults to 1/16 of the limit: buffers map more than they use, and so does the JVM. */
    private static final int ADDRESS_SPACE_SHARE = 16;

    @Option(
            names = {"-S", "--memory"},
            paramLabel = "SIZE",
            description = "The memory for buffers, such as 500MB. The default is up to half of the machine's.")
    private @Nullable String memory;

    @Option(names = "--threads", paramLabel = "N", description = "The default is one for each core.")
    private @Nullable Integer threads;

    @Option(
            names = {"-T", "--temp-dir"},
            paramLabel = "DIR",
            description = "Where what does not fit in memory goes. The default is TMPDIR, or else /tmp.")
    private @Nullable Path temporaryDirectory;

    @Option(
            names = "--max-record-size",
            paramLabel = "SIZE",
            description = "The default is 32MB, or less where memory is small.")
    private @Nullable String maxRecordSize;

    boolean isGiven() {
        return memory != null || threads != null || temporaryDirectory != null || maxRecordSize != null;
    }

    Engine engine() {
        EngineSettings settings = settings(bytes("--memory", memory));
        Long addressSpace = bytes("ulimit -v", Launcher.addressSpace());
        if (memory == null && addressSpace != null && addressSpace / ADDRESS_SPACE_SHARE < settings.memory()) {
            settings = settings(addressSpace / ADDRESS_SPACE_SHARE);
        }
        String usual = System.getenv().getOrDefault("TMPDIR", "");
        Path directory = temporaryDirectory != null ? temporaryDirectory : Path.of(usual.isEmpty() ? "/tmp" : usual);
        return new Engine(
                settings, new MemoryBudget(settings.memory(), Duration.ZERO), new Storage(directory), Long.MAX_VALUE);
    }

    private EngineSettings settings(@Nullable Long budget) {
        return EngineSettings.derive(budget, threads, null, bytes("--max-record-size", maxRecordSize));
    }

    /** Parses a size such as {@code 500MB}, or {@code 500M} as GNU {@code sort -S} takes it. */
    private static @Nullable Long bytes(String option, @Nullable String size) {
        try {
            return size == null
                    ? null
                    : DataSize.parse(size.toUpperCase(Locale.ROOT).replaceFirst("([KMGT])$", "$1B"))
                            .toBytes();
        } catch (IllegalArgumentException e) {
            throw CommandException.usage(option + " takes a size such as 500MB or 4GB.");
        }
    }
}
