package dev.sortie.server.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Lines;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Common clients get the answer, not a reset, when the tenth line of a 200 MB upload is refused. */
@ParameterizedClass
@ValueSource(strings = {"/v1/sort?by=v", "/v1/jobs/refused?by=v"})
class EarlyRefusalIT extends SharedService {
    private static final String PYTHON = """
            import http.client, os, sys
            port, target, file = sys.argv[1:]
            connection = http.client.HTTPConnection("127.0.0.1", int(port), timeout=60)
            connection.request("PUT", target, open(file, "rb"), {"Content-Length": str(os.path.getsize(file))})
            response = connection.getresponse()
            print(response.read().decode(), response.status, end="")
            """;

    private static Path input;

    private final String target;

    EarlyRefusalIT(String target) {
        this.target = target;
    }

    @BeforeAll
    static void writeInput(@TempDir Path directory) throws IOException {
        input = Files.writeString(
                directory.resolve("input"), "{\"v\":1}\n".repeat(9) + "{\"v\":" + Lines.SECRET + "}\n");
        byte[] megabyte = "{\"v\":1}\n".repeat(125_000).getBytes(UTF_8);
        for (int i = 0; i < 200; i++) {
            Files.write(input, megabyte, StandardOpenOption.APPEND);
        }
    }

    @Test
    void curl() throws Exception {
        expectRefusal(
                "curl",
                "-sS",
                "--noproxy",
                "*",
                "-w",
                " %{http_code}",
                "-T",
                input.toString(),
                service.uri(target).toString());
    }

    @Test
    void python() throws Exception {
        expectRefusal("python3", "-c", PYTHON, String.valueOf(service.port()), target, input.toString());
    }

    @Test
    void java() throws IOException {
        Response answer = client.send("PUT", target, BodyPublishers.ofFile(input));
        assertThat(answer.expect(422).json().get("line").asInt()).isEqualTo(10);
    }

    private static void expectRefusal(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .contains("\"line\":10")
                .endsWith(" 422");
        assertThat(process.waitFor()).isZero();
    }
}
