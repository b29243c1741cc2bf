package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Programs;
import dev.sortie.testing.SharedService;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Makes clients from the served {@code openapi.yaml} with openapi-generator, and runs {@code src/test/clients} on them. */
@Tag("slow")
@Timeout(600)
class GeneratedClientsIT extends SharedService {
    private static final String GENERATOR = "org.openapitools:openapi-generator-cli:7.16.0";

    /** Each character stands for one byte. They are not UTF-8, so a client that treats a body as text changes them. */
    private static final String HEADER = "name,net price\r\n";

    private static final String PART_1 = "café,10\r\n\"two\nlines\",9\r\n";
    private static final String PART_2 = "ÿþ,2\r\n";
    private static final String SORTED = HEADER + "ÿþ,2\r\n\"two\nlines\",9\r\ncafé,10\r\n";

    @TempDir
    static Path inputs;

    @TempDir
    static Path tools;

    @TempDir
    Path generated;

    @TempDir
    Path results;

    @BeforeAll
    static void prepare() throws IOException {
        maven("dependency:copy", "-Dartifact=" + GENERATOR, "-Dmdep.stripVersion", "-DoutputDirectory=" + tools);
        Files.writeString(inputs.resolve("table"), HEADER + PART_1 + PART_2, ISO_8859_1);
        Files.writeString(inputs.resolve("part1"), HEADER + PART_1, ISO_8859_1);
        Files.writeString(inputs.resolve("part2"), HEADER + PART_2, ISO_8859_1);
        try (OutputStream gzip = new GZIPOutputStream(Files.newOutputStream(inputs.resolve("events.gz")))) {
            gzip.write("{\"n\": 10}\n{\"n\": 9}\n".getBytes(ISO_8859_1));
        }
    }

    @Test
    void python() throws IOException {
        generate("python");
        roundTrip("env", "PYTHONPATH=" + generated, "python3", "src/test/clients/round_trip.py");
    }

    /** With a builder for each call, the program need not change when a call gets another parameter. */
    @Test
    void java() throws IOException {
        generate("java", "--additional-properties=useSingleRequestParameter=true");
        Path libraries = generated.resolve("libraries");
        maven("-f", generated.toString(), "compile", "dependency:build-classpath", "-Dmdep.outputFile=" + libraries);
        String classPath = generated.resolve("target/classes") + File.pathSeparator + Files.readString(libraries);
        roundTrip(Programs.JAVA, "-cp", classPath, "src/test/clients/RoundTrip.java");
    }

    private static void maven(String... arguments) {
        run(List.of("mvn", "-B", "-q"), arguments);
    }

    private void generate(String language, String... options) throws IOException {
        Path description = Files.write(
                generated.resolve("openapi.yaml"), client.get("/openapi.yaml").body());
        String jar = tools.resolve("openapi-generator-cli.jar").toString();
        run(
                List.of(
                        Programs.JAVA,
                        "-jar",
                        jar,
                        "generate",
                        "-g",
                        language,
                        "-i",
                        "" + description,
                        "-o",
                        "" + generated),
                options);
    }

    private void roundTrip(String... program) throws IOException {
        run(List.of(program), service.uri("").toString(), inputs.toString(), results.toString());

        for (String name : List.of("call", "job", "parts", "chained")) {
            assertThat(result(name)).as(name).isEqualTo(SORTED);
        }
        try (InputStream gzip = new GZIPInputStream(Files.newInputStream(results.resolve("call.gz")))) {
            assertThat(new String(gzip.readAllBytes(), ISO_8859_1)).isEqualTo(SORTED);
        }
        assertThat(result("range")).isEqualTo(SORTED.substring(5));
        assertThat(result("events")).isEqualTo("{\"n\": 9}\n{\"n\": 10}\n");
        assertThat(result("report"))
                .as("the jobs listed, the preview's format, the store, and the status of a deleted job")
                .isEqualTo("2 csv lake 404");
        assertThat(client.get("/v1/jobs").json().at("/jobs/0/filename").asString())
                .isEqualTo("Umsätze März.csv");
    }

    private String result(String name) throws IOException {
        return Files.readString(results.resolve(name), ISO_8859_1);
    }

    private static void run(List<String> program, String... arguments) {
        List<String> command = new ArrayList<>(program);
        command.addAll(List.of(arguments));
        Programs.run(command.toArray(String[]::new));
    }
}
