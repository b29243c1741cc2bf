package dev.sortie.server.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Curl;
import dev.sortie.testing.Ports;
import dev.sortie.testing.SelfSigned;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** nginx on loopback in front of a service, with the manual's configuration but for its addresses and certificate. */
final class Nginx implements AutoCloseable {
    private static final Path EXAMPLE = Path.of("docs/examples/nginx.conf");

    /** Debian puts it outside an ordinary user's PATH. */
    private static final Path DEBIAN = Path.of("/usr/sbin/nginx");

    /** Stands for the system's nginx.conf. Like many, it compresses, which the example must undo. */
    private static final String MAIN = """
            daemon off;
            pid nginx.pid;
            events {}
            http {
                access_log off;
                client_body_temp_path temp;
                proxy_temp_path temp;
                fastcgi_temp_path temp;
                scgi_temp_path temp;
                uwsgi_temp_path temp;
                gzip on;
                gzip_types *;
                include sortie.conf;
            }
            """;

    private final int port = Ports.reserve();
    private final Path certificate;
    private final Process process;

    Nginx(Service service, Path home) throws IOException {
        certificate = SelfSigned.createIn(home).file();

        String example = Files.readString(EXAMPLE);
        example = replace(example, "server 127.0.0.1:8080;", "server 127.0.0.1:" + service.port() + ";");
        example = replace(example, "listen 443 ", "listen 127.0.0.1:" + port + " ");
        Files.writeString(home.resolve("sortie.conf"), replace(example, "/etc/nginx/", home + "/"));
        Files.writeString(home.resolve("nginx.conf"), MAIN);

        String program = Files.isExecutable(DEBIAN) ? DEBIAN.toString() : "nginx";
        Path log = home.resolve("log");
        process = new ProcessBuilder(program, "-p", home.toString(), "-c", "nginx.conf", "-e", "stderr")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().until(() -> !process.isAlive() || Files.exists(home.resolve("nginx.pid")));
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    private static String replace(String text, String old, String replacement) {
        assertThat(text).contains(old);
        return text.replace(old, replacement);
    }

    String origin() {
        return "https://127.0.0.1:" + port;
    }

    Process startCurl(String target, String... options) throws IOException {
        List<String> trusting = new ArrayList<>(List.of("--cacert", certificate.toString()));
        trusting.addAll(List.of(options));
        return Curl.start(URI.create(origin() + target), trusting);
    }

    Curl curl(String target, String... options) throws IOException, InterruptedException {
        return Curl.finish(startCurl(target, options));
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
