package dev.sortie.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Runs the system's programs to their end. */
public final class Programs {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private Programs() {}

    /** Fails unless the program succeeds. */
    public static void run(String... command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = process.inputReader().readAllAsString();
            assertThat(process.onExit().join().exitValue())
                    .as("%s: %s", String.join(" ", command), output)
                    .isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Skips the test unless the program is installed. */
    public static void require(String program) {
        assumeTrue(succeeds(program, "--version"), program + " is not installed");
    }

    /** Whether the program is installed, and succeeds. */
    public static boolean succeeds(String... command) {
        try {
            run(command);
            return true;
        } catch (UncheckedIOException | AssertionError failed) {
            return false;
        }
    }

    /** {@link Process#onExit} waits by id, and the id of a process that ended long ago may be another's. */
    static void kill(Process process) {
        if (process.isAlive()) {
            process.destroyForcibly().onExit().join();
        }
    }
}
