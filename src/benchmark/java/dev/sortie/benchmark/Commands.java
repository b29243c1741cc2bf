package dev.sortie.benchmark;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;

/** Runs programs to their end. */
final class Commands {
    private Commands() {}

    /** Returns what the program printed, and fails if it did. */
    static String run(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.redirectError(Redirect.INHERIT).start();
        String printed = process.inputReader().readAllAsString();
        if (process.waitFor() != 0) {
            throw new IOException(command.command() + " ended with status " + process.exitValue());
        }
        return printed;
    }
}
