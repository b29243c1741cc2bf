package dev.sortie.benchmark.competitors;

import com.hazelcast.config.Config;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.file.FileFormat;
import com.hazelcast.jet.pipeline.file.FileSources;
import dev.sortie.benchmark.processes.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Sorts a file's lines with Hazelcast Jet's built-in {@code sort()}, on one member in this JVM. Jet keeps all the lines
 * on the heap.
 */
public final class JetSort {
    private JetSort() {}

    /** Returns the time to sort {@code input} into {@code output}, excluding the member's start-up. */
    public static double seconds(Path input, Path output) throws IOException {
        Path directory = Files.createTempDirectory(output.getParent(), "jet");
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(FileSources.files(input.getParent().toString())
                        .glob(input.getFileName().toString())
                        .format(FileFormat.lines())
                        .build())
                .sort()
                .writeTo(Sinks.files(directory.toString()));
        HazelcastInstance member = Hazelcast.newHazelcastInstance(standaloneConfig());
        try {
            long start = System.nanoTime();
            member.getJet().newJob(pipeline).join();
            double seconds = (System.nanoTime() - start) / 1e9;
            // The sink names each file after the index of its processor, and there is only one processor.
            Files.move(directory.resolve("0"), output);
            return seconds;
        } finally {
            member.shutdown();
        }
    }

    /** Binds to loopback only, with member discovery and usage reporting disabled. */
    private static Config standaloneConfig() throws IOException {
        Config config = new Config()
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.logging.type", "none");
        config.getJetConfig().setEnabled(true);
        NetworkConfig network = config.getNetworkConfig().setPort(ServerProcess.freePort());
        network.getInterfaces().setEnabled(true).addInterface("127.0.0.1");
        network.getJoin().getAutoDetectionConfig().setEnabled(false);
        network.getJoin().getMulticastConfig().setEnabled(false);
        return config;
    }
}
