package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedFleet;
import dev.sortie.testing.SharedService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs every case in {@code cases.jsonl}. A case has a {@code query}, an {@code input}, and either the {@code output} or
 * the {@code status}, with the problem's {@code line} and what it {@code mentions}. It may have a content {@code type},
 * an {@code encoding}, an {@code output_encoding}, and a number of {@code gzip_members} to be sent as. With
 * {@code or_refused}, the input is doubtful, and a 422 that mentions those words is as good as the output.
 */
public class CasesIT extends SharedService {
    static Stream<Named<JsonNode>> cases() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/cases.jsonl")).stream()
                .map(JsonMapper.shared()::readTree)
                .map(each -> Named.of(each.get("name").asString(), each));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void throughTheSingleCall(JsonNode example) throws IOException {
        check(example, send(client, example, "/v1/sort"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void throughAJob(JsonNode example) throws IOException {
        Response answer = send(client, example, "/v1/jobs");
        check(example, answer.status() == 201 ? client.get(answer.header("Location") + "/result") : answer);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("cases")
    void throughACluster(JsonNode example) throws IOException {
        Fleet fleet = SharedFleet.get();
        Response answer = send(fleet.get(0).client(), example, "/v1/jobs");
        if (answer.status() == 201) {
            String job = answer.header("Location");
            answer = fleet.get(1).client().get(job + "/result");
            fleet.get(2).client().delete(job).expect(204);
        }
        check(example, answer);
    }

    public static Response send(Client client, JsonNode example, String path) throws IOException {
        String query =
                UriUtils.encodeQuery(example.get("query").asString(), UTF_8).replace("+", "%2B");
        String[] headers = example.has("type")
                ? new String[] {"Content-Type", example.get("type").asString()}
                : new String[0];
        return client.send("POST", path + "?" + query, BodyPublishers.ofByteArray(body(example)), headers);
    }

    public static byte[] body(JsonNode example) throws IOException {
        byte[] input = bytes(example, "input", "encoding");
        int members = example.path("gzip_members").asInt(0);
        return members == 0 ? input : gzip(input, members);
    }

    public static void check(JsonNode example, Response answer) {
        if (answer.status() == 422 && example.has("or_refused")) {
            example.get("or_refused")
                    .forEach(word -> assertThat(answer.detail()).contains(word.asString()));
            return;
        }
        answer.expect(example.path("status").asInt(200));
        if (example.has("output")) {
            assertThat(answer.body()).as(answer::text).isEqualTo(bytes(example, "output", "output_encoding"));
        }
        if (example.has("line")) {
            assertThat(answer.json().get("line")).isEqualTo(example.get("line"));
        }
        example.path("mentions").forEach(word -> assertThat(answer.detail()).contains(word.asString()));
    }

    /** Encodings have Python's names, and its {@code utf-16} is little-endian with a byte order mark. */
    private static byte[] bytes(JsonNode example, String text, String encoding) {
        String name = example.path(encoding).asString("utf-8");
        Map<String, String> javaNames = Map.of(
                "latin-1", "latin1", "utf-16", "x-UTF-16LE-BOM", "utf-16-le", "UTF-16LE", "utf-16-be", "UTF-16BE");
        return example.get(text).asString().getBytes(Charset.forName(javaNames.getOrDefault(name, name)));
    }

    private static byte[] gzip(byte[] input, int members) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        int step = Math.ceilDiv(input.length, members);
        for (int at = 0; at < input.length; at += step) {
            try (GZIPOutputStream member = new GZIPOutputStream(packed)) {
                member.write(input, at, Math.min(step, input.length - at));
            }
        }
        return packed.toByteArray();
    }
}
