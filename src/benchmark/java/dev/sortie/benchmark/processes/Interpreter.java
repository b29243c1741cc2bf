package dev.sortie.benchmark.processes;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;

/** A child process that stays warm, and answers each line of its input with a line. */
public record Interpreter(String name, Process process) implements AutoCloseable {
    public static Interpreter start(String name, ProcessBuilder command) throws IOException {
        return new Interpreter(name, command.redirectError(Redirect.INHERIT).start());
    }

    /** Sends a line, and returns once it is answered. */
    public void ask(String line) throws IOException {
        process.outputWriter().append(line).append('\n').flush();
        answer();
    }

    /** Waits for the next line of output. */
    public String answer() throws IOException {
        String line = process.inputReader().readLine();
        if (line == null) {
            throw new IOException(name + " has ended");
        }
        return line;
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
