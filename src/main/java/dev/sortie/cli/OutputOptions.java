package dev.sortie.cli;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.SortRequest;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.codec.Compression;
import dev.sortie.record.format.Extension;
import java.io.IOException;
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
                    "Write to this file instead of to standard output. It may be an input, and is replaced only on success."
                            + " A local sort also takes DIR/, s3://BUCKET/KEY and s3://BUCKET/DIR/, which must not be in use.")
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
        return Extension.of(file == null || isDirectory() ? "" : file);
    }

    /** Whether the output is a directory or in S3, and so is written as a job writes to a store. */
    boolean isInStore() {
        return file != null && (file.endsWith("/") || S3Address.isUrl(file));
    }

    /** Opens a file or standard output. Rejects an extension whose format or compression cannot be written. */
    CommandOutput open() {
        if (file == null) {
            return CommandOutput.open(null);
        }
        if (isInStore()) {
            throw refuse("A result from a server goes to one local file. To have the server write a directory or to S3,"
                    + " use sortie jobs submit with -o STORE/path.");
        }
        if (file.endsWith("/.") || Files.isDirectory(Path.of(file))) {
            throw refuse(
                    "This is a directory. Name a file or, for a local sort into a directory of files, end it with a slash.");
        }
        checkExtension();
        return CommandOutput.open(Path.of(file));
    }

    /** Opens an output that {@link #isInStore}. Fails if it is in use. */
    StoreOutput openInStore(SplitOptions split, SortRequest request, Buckets buckets) throws IOException {
        String name = requireNonNull(file);
        checkExtension();
        Map<String, List<String>> parameters = split.parameters();
        parameters.putAll(parameters());
        StoreLocation place = S3Address.isUrl(name) ? buckets.locate(name) : StoreLocation.ofDirectory(name);
        OutputSpec spec = OutputSpec.parse(new StorePath("", place.path()), new Parameters(parameters), request);
        return StoreOutput.open(place, spec);
    }

    boolean isDirectory() {
        return file != null && (S3Address.isUrl(file) ? S3Address.parse(file).isDirectory() : file.endsWith("/"));
    }

    private void checkExtension() {
        String objection = extension().objectionAsOutput(compress);
        if (objection != null) {
            throw refuse(Advice.asOptions(objection, List.of()));
        }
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
