package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.data.LineFiles;
import dev.sortie.benchmark.measurements.StoreJobRunner.Round;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.VolumeStore;
import dev.sortie.benchmark.verification.Digest;
import dev.sortie.benchmark.verification.SplitOutputVerifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/**
 * Sorts many files into a directory of split files on three replicas, and compares the time with that for a tenth of
 * them. The tenth has the warm-ups and rounds, and the whole is then sorted once. The input is not kept.
 */
final class LargeJobMeasurement {
    private static final int FILES = 200;

    private LargeJobMeasurement() {}

    static String measure(Options options, ServerPool servers, Path output, FigureSink figures) throws Exception {
        Path input = Files.createTempDirectory(output.getParent(), "large");
        try {
            System.err.println("Writing " + input);
            List<Digest> files = LineFiles.write(
                    input, FILES, options.inputs().size(), options.inputs().seed());
            List<Digest> everyTenth = IntStream.range(0, FILES / 10)
                    .mapToObj(number -> files.get(10 * number))
                    .toList();
            StoreJobRunner tenth = job(servers.store(), input.resolve("*0.txt"), everyTenth, output);
            StoreJobRunner whole = job(servers.store(), input.resolve("*.txt"), files, output);
            try (var cluster = LocalCluster.onSharedCores(servers, 3, StoreJobRunner.SMALL_MEMORY)) {
                List<Round> small = tenth.run(cluster, options);
                Round large = whole.runOnce(cluster);
                double seconds = Median.of(small, Round::seconds).orElseThrow();
                double cpuSeconds = Median.of(small, Round::totalCpuSeconds).orElseThrow();
                var table = new FigureTable(figures, "seconds", "cpu_seconds", "seconds_over_tenth");
                table.addRow("files=" + everyTenth.size(), seconds, cpuSeconds, 1);
                table.addRow("files=" + FILES, large.seconds(), large.totalCpuSeconds(), large.seconds() / seconds);
                return table.toString();
            }
        } finally {
            PathUtils.deleteDirectory(input);
        }
    }

    private static StoreJobRunner job(VolumeStore store, Path pattern, List<Digest> files, Path output) {
        return new StoreJobRunner(store.fileToFile(pattern, output) + "/", () -> {
            SplitOutputVerifier.check(output, files.stream().reduce(Digest.NONE, Digest::plus));
            PathUtils.deleteDirectory(output);
        });
    }
}
