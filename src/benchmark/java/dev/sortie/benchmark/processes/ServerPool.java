package dev.sortie.benchmark.processes;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.competitors.SortieCommandLine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Starts the service on demand, once for each memory limit. Workloads share a process, as real users would: with a
 * fresh JVM for each, the JIT would specialise the code for a single format and flatter the results.
 */
public final class ServerPool implements AutoCloseable {
    private static final int REPLICAS = 3;

    private final Options options;
    private final Path temporaryDirectory;
    private final Map<OptionalInt, ServerProcess> byMemory = new HashMap<>();
    private final Map<OptionalInt, LocalCluster> clustersByMemory = new HashMap<>();
    private SortieCommandLine commandLine;

    public ServerPool(Options options, Path temporaryDirectory) {
        this.options = options;
        this.temporaryDirectory = temporaryDirectory;
    }

    public ServerProcess with(OptionalInt memoryMebibytes) throws IOException, InterruptedException {
        if (!byMemory.containsKey(memoryMebibytes)) {
            List<String> settings = memoryMebibytes.stream()
                    .mapToObj(memory -> "--sortie.memory=" + memory + "MB")
                    .toList();
            byMemory.put(memoryMebibytes, start(List.of(), settings));
        }
        return byMemory.get(memoryMebibytes);
    }

    /** Three replicas that share the cores, and divide the memory limit between them if there is one. */
    public LocalCluster clusterWith(OptionalInt memoryMebibytes) throws Exception {
        if (!clustersByMemory.containsKey(memoryMebibytes)) {
            String[] settings = memoryMebibytes.stream()
                    .mapToObj(memory -> "--sortie.memory=" + memory / REPLICAS + "MB")
                    .toArray(String[]::new);
            clustersByMemory.put(memoryMebibytes, LocalCluster.onSharedCores(this, REPLICAS, settings));
        }
        return clustersByMemory.get(memoryMebibytes);
    }

    /** A directory outside the store, which is deleted after the run. */
    public Path temporaryDirectory() {
        return temporaryDirectory;
    }

    public VolumeStore store() {
        return new VolumeStore(options.inputs().store());
    }

    /**
     * Starts an unshared server, which the caller must close. {@code launcher} is a prefix for the {@code java}
     * command, such as {@code taskset -c 0}, or empty.
     */
    public ServerProcess start(List<String> launcher, List<String> settings) throws IOException, InterruptedException {
        Path home = Files.createTempDirectory(temporaryDirectory, "sortie");
        var command = new ArrayList<>(launcher);
        command.add(Commands.JAVA);
        command.addAll(options.jvmFlags());
        command.addAll(List.of("-jar", options.jar().toString(), "--sortie.data-dirs=" + home.resolve("data")));
        command.add(store().setting());
        command.addAll(settings);
        return ServerProcess.start(command, home.resolve("log"));
    }

    /** The command line, installed when it is first needed. */
    public SortieCommandLine commandLine() throws IOException, InterruptedException {
        if (commandLine == null) {
            commandLine = SortieCommandLine.install(options.jar(), temporaryDirectory.resolve("installed"));
        }
        return commandLine;
    }

    @Override
    public void close() throws InterruptedException {
        for (ServerProcess server : byMemory.values()) {
            server.close();
        }
        for (LocalCluster cluster : clustersByMemory.values()) {
            cluster.close();
        }
    }
}
