package dev.sortie.cli;

import dev.sortie.server.warmup.SyntheticInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sorts a few synthetic files, so that the JVM records their classes and profiles in its ahead-of-time cache. */
final class TrainingRun {
    static final String ARGUMENT = "--rehearse";

    private static final long BYTES = 4 << 20;

    private TrainingRun() {}

    static int run() {
        try {
            Path directory = Files.createTempDirectory("sortie-");
            directory.toFile().deleteOnExit();
            int exit = 0;
            for (SyntheticInput input : SyntheticInput.values()) {
                Path file = directory.resolve(input + ".txt");
                file.toFile().deleteOnExit();
                Files.copy(input.open(BYTES), file);
                exit |= SortieCommand.execute(
                        "sort", "--local", file.toString(), "--by", input.by(), "-o", file.toString());
            }
            return exit;
        } catch (IOException e) {
            return CommandException.of(e).report();
        }
    }
}
