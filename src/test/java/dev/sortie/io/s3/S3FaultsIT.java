package dev.sortie.io.s3;

import static dev.sortie.io.s3.S3Jobs.COMPLETE;
import static dev.sortie.io.s3.S3Jobs.CREATE;
import static dev.sortie.io.s3.S3Jobs.GET_PART;
import static dev.sortie.io.s3.S3Jobs.PUT_MANIFEST;
import static dev.sortie.io.s3.S3Jobs.UPLOAD_PART;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.FaultyProxy;
import dev.sortie.testing.FaultyProxy.Fault;
import dev.sortie.testing.FaultyProxy.Request;
import dev.sortie.testing.FaultyProxy.Rule;
import dev.sortie.testing.Lines;
import dev.sortie.testing.S3Proxy;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A lone replica sorts from S3 to S3, through a proxy that makes requests fail. */
@Tag("slow")
class S3FaultsIT {
    private static final int ALWAYS = Integer.MAX_VALUE;
    private static final String PREFIX = "faults/";

    /** It is read by two tasks, each in several ranges, and is written as three files. */
    private static final String INPUT = Lines.random(30_000);

    private static final String SORTED = Lines.sorted(INPUT);

    private static S3Jobs lake;
    private static S3Proxy s3;
    private static FaultyProxy proxy;
    private static Service service;

    private final String id = UUID.randomUUID().toString();
    private final String output = id + "/";

    @BeforeAll
    static void start() throws IOException {
        lake = S3Jobs.under(PREFIX);
        s3 = lake.s3();
        proxy = lake.proxy();
        service = lake.configure(Service.prepare("--sortie.memory=64MB", "--sortie.task-size=2MB"));
        service.restart();
        s3.put(PREFIX + "in.txt", INPUT);
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        proxy.clear();
        service.awaitEmpty();
        S3Jobs.assertNoCredential(service.log());
    }

    @AfterAll
    static void stop() throws IOException {
        service.close();
        proxy.close();
    }

    private JsonNode sort(String input, String state) {
        S3Jobs.submit(
                service, id, "format=text&input=lake/" + input + "&output=lake/" + output + "&split-records=10000");
        return S3Jobs.await(service, id, state);
    }

    private void succeedsDespite(Rule... rules) {
        sort("in.txt", "succeeded");
        lake.assertOutput(output, SORTED);
        assertThat(rules).allMatch(rule -> rule.hits() == rule.times(), "has struck");
    }

    /** Returns the problem of a job that has left nothing in the store. */
    private JsonNode fails(String input, String code) {
        JsonNode problem = sort(input, "failed").get("problem");
        assertThat(problem.get("code").asString()).as("%s", problem).isEqualTo(code);
        assertThat(s3.keys(PREFIX + output)).isEmpty();
        assertThat(s3.uploads(PREFIX + output)).isEmpty();
        return problem;
    }

    private static double counter(String name) {
        return service.client()
                .get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith("sortie_store_" + name + "_total"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    @Test
    void resumesRangesThatAreCutOff() {
        double retries = counter("retries");
        double read = counter("read_bytes");
        double written = counter("written_bytes");

        succeedsDespite(proxy.on("^GET .*Range: ", 12, Fault.cutOff()));

        assertThat(counter("retries")).isGreaterThan(retries);
        assertThat(counter("read_bytes") - read).isGreaterThanOrEqualTo(INPUT.length());
        assertThat(counter("written_bytes") - written)
                .isEqualTo(INPUT.length() + s3.get(PREFIX + output + "_manifest.json").length);
    }

    @Test
    void outlasts503sAndResetsOfEveryKindOfRequest() {
        Fault busy = Fault.error(503, "SlowDown");
        succeedsDespite(
                proxy.on("^HEAD ", 2, busy),
                proxy.on("^GET \\S*list-type", 2, busy),
                proxy.on("^GET \\S*\\?uploads", 2, busy),
                proxy.on(GET_PART, 5, busy),
                proxy.on(GET_PART, 2, _ -> new byte[0]),
                proxy.on(CREATE, 2, busy),
                proxy.on(UPLOAD_PART, 2, busy),
                proxy.on(COMPLETE, 2, busy),
                proxy.on(COMPLETE, 2, Fault.error(200, "InternalError")),
                proxy.on(PUT_MANIFEST, 2, busy));
    }

    @Test
    void repeatsWritesWhoseAnswersAreLost() {
        succeedsDespite(
                proxy.on(CREATE, 1, Fault.lostAnswer()),
                proxy.on(UPLOAD_PART, 1, Fault.lostAnswer()),
                proxy.on(COMPLETE, 3, Fault.lostAnswer()),
                proxy.on(PUT_MANIFEST, 1, Fault.lostAnswer()));
    }

    @Test
    void sendsAPartAgainThatIsDamagedOnItsWay() {
        succeedsDespite(proxy.on(UPLOAD_PART, 1, request -> {
            request.body()[100] ^= 1;
            return request.forward();
        }));
    }

    private static byte[] wholeObject(Request request) {
        return FaultyProxy.response(200, "", INPUT.getBytes(UTF_8));
    }

    @Test
    void asksAgainForARangeThatIsIgnored() {
        succeedsDespite(proxy.on(GET_PART, 2, S3FaultsIT::wholeObject));
    }

    @Test
    void failsIfEveryRangeIsIgnored() {
        proxy.on("^GET .*Range: ", ALWAYS, S3FaultsIT::wholeObject);

        JsonNode problem = fails("in.txt", "store-refused");

        assertThat(problem.get("file").asString()).isEqualTo("lake/in.txt");
        assertThat(problem.get("detail").asString()).contains("Range");
    }

    @ParameterizedTest
    @ValueSource(strings = {"changed", "deleted"})
    void failsIfAnObjectIsOverwrittenOrDeleted(String fate) {
        String key = PREFIX + fate + ".txt";
        s3.put(key, INPUT);
        // The object is as it was again before the job lists its input once more, so only the read can notice.
        proxy.on(
                "^GET .*Range: bytes=2[0-9]{6}-",
                1, request -> {
                    if (fate.equals("changed")) {
                        s3.put(key, SORTED);
                    } else {
                        s3.delete(key);
                    }
                    byte[] answer = request.forward();
                    s3.put(key, INPUT);
                    return answer;
                });

        JsonNode problem = fails(fate + ".txt", "input-changed");

        assertThat(problem.get("file").asString()).isEqualTo("lake/" + fate + ".txt");
        assertThat(problem.get("detail").asString()).contains(fate);
    }

    @Test
    void noticesAnotherVersionFromAServerThatIgnoresIfMatch() {
        proxy.on("^GET .*Range: ", ALWAYS, _ -> FaultyProxy.response(200, "ETag: \"new\"\r\n", SORTED.getBytes(UTF_8)));

        fails("in.txt", "input-changed");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            '^GET .*Range: bytes=2',               403, AccessDenied,  store-refused, GetObject was answered with 403 AccessDenied
            '^PUT \\S*part-00002',                 403, AccessDenied,  store-refused, UploadPart was answered with 403 AccessDenied
            '^PUT \\S*part-00002',                 403, QuotaExceeded, store-full,    full
            '^POST \\S*part-00001\\S*uploadId=',   507, Unknown,       store-full,    full
            '^PUT \\S*_manifest.json',             403, AccessDenied,  store-refused, PutObject
            """)
    void leavesNothingInAStoreThatRefusesOrIsFull(
            String request, int status, String error, String code, String detail) {
        proxy.on(request, ALWAYS, Fault.error(status, error));

        JsonNode problem = fails("in.txt", code);

        assertThat(problem.get("detail").asString()).contains(detail);
        assertThat(problem.get("file").asString()).startsWith("lake/");
    }

    @Test
    void neverReplacesOrDeletesAnotherWritersObject() {
        String taken = PREFIX + output + "part-00001.txt";
        proxy.on("^POST \\S*part-00001\\S*uploadId=", 1, Fault.after(() -> s3.put(taken, "foreign")));

        assertThat(sort("in.txt", "failed").at("/problem/code").asString()).isEqualTo("output-exists");

        assertThat(s3.keys(PREFIX + output)).containsExactly(taken);
        assertThat(s3.text(taken)).isEqualTo("foreign");
        assertThat(s3.uploads(PREFIX + output)).isEmpty();
        service.client()
                .put("/v1/jobs/again?input=lake/in.txt&output=lake/" + output, "")
                .expect(409);
    }

    @Test
    void sparesAnotherWritersUploads() {
        List<String> foreign = List.of(PREFIX + output + "part-00000.txt", PREFIX + output + "notes.txt");
        s3.beginUpload(foreign.getFirst());
        proxy.on(CREATE, 1, Fault.after(() -> s3.beginUpload(foreign.getLast())));

        sort("in.txt", "succeeded");

        assertThat(s3.uploads(PREFIX + output)).containsExactlyInAnyOrderElementsOf(foreign);
    }

    @Test
    void sparesAnUploadThatAnotherWriterBeginsLater() {
        String foreign = PREFIX + output + "part-00007.txt";
        proxy.on(CREATE, 1, Fault.after(() -> s3.beginUpload(foreign)));

        sort("in.txt", "succeeded");

        assertThat(s3.uploads(PREFIX + output)).containsExactly(foreign);
    }

    @Test
    void readsAndWritesEmptyObjects() {
        s3.put(PREFIX + "empty.txt", "");

        sort("empty.txt", "succeeded");

        assertThat(s3.keys(PREFIX + output)).hasSize(2);
        lake.assertOutput(output, "");
    }

    @Test
    void sorts5000Objects() throws IOException {
        Path directory = Files.createDirectories(s3.directory().resolve(PREFIX + "many"));
        for (int file = 0; file < 5000; file++) {
            Files.writeString(
                    directory.resolve(file + ".txt"), INPUT.substring(file * Lines.LENGTH, (file + 1) * Lines.LENGTH));
        }

        assertThat(sort("many/", "succeeded").at("/progress/inputFiles").asInt())
                .isEqualTo(5000);

        lake.assertOutput(output, Lines.sorted(INPUT.substring(0, 5000 * Lines.LENGTH)));
    }
}
