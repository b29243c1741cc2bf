package dev.sortie.benchmark.processes;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A server running as a child process on loopback. */
public record ServerProcess(Process process, URI address) implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    /** Runs the command with a free port added, and returns once the service is ready. */
    public static ServerProcess start(List<String> arguments, Path log) throws IOException, InterruptedException {
        int port = freePort();
        var command = new ProcessBuilder(new ArrayList<>(arguments));
        command.command().add("--server.port=" + port);
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));

        var server = new ServerProcess(process, URI.create("http://127.0.0.1:" + port));
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (!server.isReady()) {
            if (process.waitFor(POLL_INTERVAL) || Instant.now().isAfter(deadline)) {
                server.close();
                throw new IOException("Sortie did not become ready:\n" + Files.readString(log));
            }
        }
        return server;
    }

    public static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** The URL of the benchmark's job. */
    public String job() {
        return address + "/v1/jobs/benchmark";
    }

    /** The value of the Prometheus metric with this name, summed over its labels. */
    double metric(String name) throws IOException, InterruptedException {
        return Commands.curl(address + "/actuator/prometheus")
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new IOException("The service has no metric " + name));
    }

    private boolean isReady() {
        try {
            var probe = (HttpURLConnection)
                    address.resolve("/actuator/health/readiness").toURL().openConnection(Proxy.NO_PROXY);
            probe.setReadTimeout((int) TIMEOUT.toMillis());
            return probe.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notListening) {
            return false;
        }
    }

    @Override
    public void close() throws InterruptedException {
        process.destroy();
        if (!process.waitFor(TIMEOUT)) {
            process.destroyForcibly().waitFor();
        }
    }
}
