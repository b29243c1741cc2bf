package dev.sortie.benchmark.competitors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.Interpreter;
import dev.sortie.benchmark.workloads.Operation;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;

/** Sorts with Spark in local mode, on every core, in one JVM that lasts for the whole run. */
record Spark(Interpreter interpreter, String version) implements Competitor {
    private static final String SOURCES = "src/benchmark/spark/";

    /** Enough to sort 1 GB without spilling. */
    private static final String HEAP = "6g";

    /** Each partition has a fixed cost, so the default of 200 is far slower. */
    private static final long PARTITION_BYTES = 64 << 20;

    /** Has Maven fetch Spark if necessary, and starts it. */
    static Spark start(Path temporaryDirectory) throws IOException, InterruptedException {
        Path home = Files.createTempDirectory(temporaryDirectory, "spark");
        Path classPath = home.resolve("classpath");
        Commands.run(new ProcessBuilder(
                "mvn",
                "-q",
                "-f",
                SOURCES + "pom.xml",
                "dependency:build-classpath",
                "-Dmdep.outputFile=" + classPath));
        var command = new ProcessBuilder(
                Commands.JAVA,
                "-Xms" + HEAP,
                "-Xmx" + HEAP,
                "-XX:+UseParallelGC",
                "-XX:+UseTransparentHugePages",
                "--add-modules=jdk.incubator.vector",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Djava.io.tmpdir=" + home,
                "-Dspark.sql.warehouse.dir=" + home.resolve("warehouse"),
                "-classpath",
                Files.readString(classPath),
                SOURCES + "SparkPeer.java");
        command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        var interpreter = Interpreter.start("Spark", command);
        return new Spark(interpreter, interpreter.answer());
    }

    @Override
    public String id() {
        return Options.id(Peer.SPARK);
    }

    @Override
    public String name() {
        return "Spark " + version;
    }

    @Override
    public Optional<Sort> prepare(SortTask task) {
        var query = new SparkQuery(task);
        return task.operation() instanceof Operation.Sort && query.isSupported()
                ? Optional.of((input, output) ->
                        interpreter.ask(parts(output) + "\t" + partitions(input) + "\t" + query.sql(input)))
                : Optional.empty();
    }

    /** Joins the header and the part files, in the order of their numbers. */
    @Override
    public void collect(SortTask task, Path output) throws IOException {
        try (var files = Files.list(parts(output));
                var joined = Files.newOutputStream(output)) {
            joined.write(task.dataset().headerText().getBytes(UTF_8));
            for (Path part : files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .sorted()
                    .toList()) {
                Files.copy(part, joined);
            }
        }
        PathUtils.deleteDirectory(parts(output));
    }

    @Override
    public void cleanUp(SortTask task) throws IOException {
        interpreter.ask("");
    }

    @Override
    public void close() throws InterruptedException {
        interpreter.close();
    }

    /** A multiple of the number of cores, so that none is idle at the end. */
    private static long partitions(Path input) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        return cores * Math.ceilDiv(Files.size(input), cores * PARTITION_BYTES);
    }

    private static Path parts(Path output) {
        return Path.of(output + ".parts");
    }
}
