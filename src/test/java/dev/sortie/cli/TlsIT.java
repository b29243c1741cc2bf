package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Curl;
import dev.sortie.testing.Lines;
import dev.sortie.testing.SelfSigned;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A service that speaks TLS itself, with the manual's settings, as curl and the command see it. */
@Tag("slow")
class TlsIT {
    private static final String LARGE = Lines.random(400_000);

    @TempDir
    static Path home;

    private static SelfSigned certificate;
    private static Service service;
    private static String origin;

    @BeforeAll
    static void start() throws IOException {
        certificate = SelfSigned.createIn(Files.createDirectory(home.resolve("tls")));
        Files.writeString(home.resolve("large"), LARGE);
        Files.writeString(home.resolve("small"), "b\na\n");
        service = Service.prepare("--sortie.memory=32MB", "--server.ssl.bundle=api")
                .with("spring.ssl.bundle.pem.api.keystore.certificate", certificate.file())
                .with("spring.ssl.bundle.pem.api.keystore.private-key", certificate.key())
                .with("spring.ssl.bundle.pem.api.reload-on-update", true)
                .with("spring.ssl.bundle.watch.file.quiet-period", "200ms")
                .with("management.server.ssl.enabled", false)
                .withManagementPort();
        service.restart();
        origin = "https://127.0.0.1:" + service.port();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    private static Curl curl(String url, String... options) throws IOException, InterruptedException {
        List<String> trusting =
                new ArrayList<>(List.of("--cacert", certificate.file().toString()));
        trusting.addAll(List.of(options));
        return Curl.finish(Curl.start(URI.create(url), trusting));
    }

    @Test
    void largeBodiesPassBothWays() throws Exception {
        Curl sorted = curl(origin + "/v1/sort", "-T", home + "/large");

        assertThat(sorted.output().equals(Lines.sorted(LARGE)))
                .as("the result is whole and right")
                .isTrue();
    }

    /** TLS ends in good order even then, so only the missing bytes or last chunk show it. */
    @ParameterizedTest
    @ValueSource(strings = {"", "?unique=true"})
    void aResultThatBreaksOffDoesNotLookWhole(String query) throws Exception {
        Path input = Files.writeString(home.resolve("medium"), Lines.random(50_000));
        assertThat(curl(origin + "/v1/jobs/damaged" + query, "-f", "-T", input.toString())
                        .exitCode())
                .isZero();
        service.damageRun(0.8);

        Curl download = curl(origin + "/v1/jobs/damaged/result", "-o", home + "/result", "-w", "status %{http_code}");
        assertThat(download.output()).contains("status 200");
        assertThat(download.exitCode())
                .as("curl's code for a partial file, or a failure to receive")
                .isIn(18, 56);
        assertThat(curl(origin + "/v1/jobs/damaged", "-f", "-X", "DELETE").exitCode())
                .isZero();
    }

    @Test
    void aNewCertificateIsServedWithoutARestart() throws Exception {
        SelfSigned next = SelfSigned.createIn(Files.createDirectory(home.resolve("next")));
        Files.copy(next.key(), certificate.key(), StandardCopyOption.REPLACE_EXISTING);
        Files.copy(next.file(), certificate.file(), StandardCopyOption.REPLACE_EXISTING);

        await().atMost(Duration.ofMinutes(1))
                .until(() -> curl(origin + "/v1/jobs", "-f").exitCode() == 0);
    }

    @Test
    void theCommandTrustsWhatTheOptionOrTheVariableNames() throws Exception {
        Commands sortie = new Commands(home, Map.of("SORTIE_SERVER", origin));

        Commands.Outcome sorted = sortie.run("sort large --cacert tls/sortie.crt");
        assertThat(sorted.out().equals(Lines.sorted(LARGE))).as(sorted.error()).isTrue();
        assertThat(sortie.with("SORTIE_CACERT", "tls/sortie.crt")
                        .run("jobs list")
                        .code())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sort small --server https://127.0.0.1:PORT                         | 4 | not trusted: its issuer is unknown
            jobs list --server https://localhost:PORT --cacert tls/sortie.crt  | 4 | not trusted: No name matching localhost
            jobs list --server https://127.0.0.1:PORT --cacert tls/sortie.key  | 2 | --cacert must name a file of certificates
            jobs list --server http://127.0.0.1:PORT --cacert tls/sortie.crt   | 2 | --cacert needs a server whose URL
            """)
    void theCommandSaysWhyItTrustsNoServer(String arguments, int code, String message) throws Exception {
        Commands.Outcome outcome =
                new Commands(home, Map.of()).run(arguments.replace("PORT", String.valueOf(service.port())));

        assertThat(outcome.error()).contains(message).hasLineCount(1);
        assertThat(outcome.code()).isEqualTo(code);
    }

    /** Its buffers are smaller than a TLS record. */
    @Test
    void theManagementPortHasTheSameCertificateByDefault() throws Exception {
        try (Service both = Service.prepare()
                .with("server.ssl.certificate", certificate.file())
                .with("server.ssl.certificate-private-key", certificate.key())
                .withManagementPort()) {
            both.launch();
            String metrics =
                    both.managementUri("/actuator/prometheus").toString().replace("http:", "https:");

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(curl(metrics).output()).contains("sortie_requests_total"));
        }
    }
}
