package dev.sortie.cli;

import dev.sortie.engine.MadeUpInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sorts a few made-up files, so that the JVM can put the classes and the profiles of real use into its cache. */
final class Rehearsal {
    static final String ARGUMENT = "--rehearse";

    private static final long BYTES = 4 << 20;

    private Rehearsal() {}

    static int run() {
        try {
            Path directory = Files.createTempDirectory("sortie-");
            directory.toFile().deleteOnExit();
            int exit = 0;
            for (MadeUpInput input : MadeUpInput.values()) {
                Path file = directory.resolve(input + ".txt");
                file.toFile().deleteOnExit();
                Files.copy(input.open(BYTES), file);
                exit |= SortieCommand.execute("sort", file.toString(), "--by", input.by(), "-o", file.toString());
            }
            return exit;
        } catch (IOException e) {
            return Failure.of(e).report();
        }
    }
}
