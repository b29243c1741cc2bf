package dev.sortie.benchmark.processes;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Runs external programs and waits for them to exit. */
public final class Commands {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private Commands() {}

    /** Runs curl with no proxy and no {@code .curlrc}, and returns its output. Throws on an HTTP error status. */
    public static String curl(Object... arguments) throws IOException, InterruptedException {
        var command = new ProcessBuilder("curl", "-q", "-sS", "--fail-with-body", "--noproxy", "*");
        Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
        return run(command);
    }

    /** The user plus system CPU seconds of a running process since it started. */
    public static double cpuSeconds(Process process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    /** Runs the tasks at the same time, and returns their results once all have ended. */
    public static <T> List<T> runConcurrently(List<Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try (var threads = Executors.newCachedThreadPool()) {
            var results = new ArrayList<T>();
            for (Future<T> task : threads.invokeAll(tasks)) {
                results.add(task.get());
            }
            return results;
        }
    }

    /** Returns the program's standard output, or throws if its exit status is not 0. */
    public static String run(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.redirectError(Redirect.INHERIT).start();
        String printed = process.inputReader().readAllAsString();
        if (process.waitFor() != 0) {
            throw new IOException(command.command() + " ended with status " + process.exitValue());
        }
        return printed;
    }
}
