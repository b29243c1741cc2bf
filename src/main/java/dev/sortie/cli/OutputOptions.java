package dev.sortie.cli;

import dev.sortie.engine.EngineSettings;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Extension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a result goes, and how it is compressed. */
final class OutputOptions {
    /** A string, because a {@code Path} would drop a trailing slash. */
    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description =
                    "Write to this file instead of to standard output. It may be an input, and is replaced only on success.")
    private @Nullable String file;

    @Option(
            names = "--compress",
            paramLabel = "zstd|gzip",
            description = "Compress the result. An OUT that ends in .zst or .gz does so too.")
    private @Nullable String compress;

    boolean isGiven() {
        return file != null || compress != null;
    }

    Extension extension() {
        return Extension.of(file == null ? "" : file);
    }

    /** Opens the output. Rejects a directory, and an extension whose format or compression cannot be written. */
    CommandOutput open() {
        if (file == null) {
            return CommandOutput.open(null);
        }
        if (file.endsWith("/") || file.endsWith("/.") || Files.isDirectory(Path.of(file))) {
            throw refuse("--output takes the name of a file, not of a directory.");
        }
        String objection = extension().objectionAsOutput(compress);
        if (objection != null) {
            throw refuse(Advice.asOptions(objection, List.of()));
        }
        return CommandOutput.open(Path.of(file));
    }

    CommandException refuse(String detail) {
        return CommandException.in(String.valueOf(file), null, ExitCode.USAGE, detail);
    }

    Compression compression(EngineSettings settings) {
        return SortParameters.compression(new Parameters(parameters()), settings);
    }

    /** The query parameters of a download. Rejects an invalid {@code --compress} now, before anything is uploaded. */
    Map<String, List<String>> downloadParameters() {
        return compression(EngineSettings.derive(null, null, null, null)).isNone() ? Map.of() : parameters();
    }

    private Map<String, List<String>> parameters() {
        String codec = compress != null ? compress : extension().codec();
        return codec == null ? Map.of() : Map.of("compress", List.of(codec));
    }
}
