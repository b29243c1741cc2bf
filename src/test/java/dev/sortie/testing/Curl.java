package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** A finished run of curl, with all that it printed. */
public record Curl(int exitCode, String output) {
    public static Curl run(Service service, String target, String... options) throws IOException, InterruptedException {
        return finish(start(service.uri(target), List.of(options)));
    }

    public static Process start(URI uri, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(List.of("curl", "-sS", "--noproxy", "*", "--max-time", "60"));
        command.addAll(options);
        command.add(uri.toString());
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    public static Curl finish(Process process) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Curl(process.waitFor(), output);
    }
}
