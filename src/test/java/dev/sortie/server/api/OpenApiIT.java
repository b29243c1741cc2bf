package dev.sortie.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Contract;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The service does all that {@code openapi.yaml} says, and no more. */
class OpenApiIT extends SharedService {
    private static final String EVERY_SORT_PARAMETER =
            "?by=a&by=b:desc&format=csv&delimiter=;&header=true&quote=none&limit=2&unique=a&keep=last&invalid=last";
    private static final String INPUT = "a;b\nz;1\n\"x;1\n\"x;2\ny;3\n";
    private static final String OUTPUT = "a;b\n\"x;1\ny;3\n";

    /** This operation can succeed only in a cluster. */
    private static final Contract.Operation REMOVE_REPLICA =
            new Contract.Operation("DELETE", "/v1/cluster/replicas/{name}");

    @Test
    void isServed() throws IOException {
        assertThat(client.get("/openapi.yaml").expect(200).text()).isEqualTo(Files.readString(Contract.FILE));
    }

    @Test
    void everyOperationAndParameterWorks() throws IOException {
        Client fresh = new Client(service.uri(""));
        assertThat(fresh.post("/v1/sort" + EVERY_SORT_PARAMETER, INPUT).text()).isEqualTo(OUTPUT);
        assertThat(fresh.put("/v1/sort" + EVERY_SORT_PARAMETER, INPUT).text()).isEqualTo(OUTPUT);

        assertThat(fresh.post("/v1/preview" + EVERY_SORT_PARAMETER + "&whole=true", INPUT)
                        .json()
                        .get("sorted"))
                .hasToString("[{\"cells\":[\"\\\"x\",\"1\"]},{\"cells\":[\"y\",\"3\"]}]");

        String query = EVERY_SORT_PARAMETER + "&ttl=5m&copies=1&parts=1&filename=a.csv&readers=bob";
        for (Response created : List.of(
                fresh.post("/v1/jobs" + query, ""), fresh.put("/v1/jobs/named" + query, "", "If-None-Match", "*"))) {
            String job = created.expect(201).header("Location");
            fresh.put(job + "/parts/1", INPUT).expect(200);
            fresh.get(job).expect(200);
            assertThat(fresh.get(job + "/result").text()).isEqualTo(OUTPUT);
        }
        useReadingParameters(fresh);
        useSortedData(fresh);
        useDigests(fresh);
        useStores(fresh);
        String result = "/v1/jobs/named/result";
        assertThat(fresh.get(result + "?offset=1&limit=1").text()).isEqualTo("a;b\ny;3\n");
        String tag = fresh.get(result + "?shard=1&shards=1").expect(200).header("ETag");
        assertThat(fresh.get(result, "Range", "bytes=2-", "If-Range", tag).text())
                .isEqualTo(OUTPUT.substring(2));
        fresh.get(result + "?compress=gzip").expect(200);
        fresh.post("/v1/sort?compress=zstd", INPUT).expect(200);
        fresh.put("/v1/sort?compress=gzip", INPUT).expect(200);
        fresh.get(result, "If-None-Match", tag).expect(304);
        fresh.get(result, "If-Match", tag).expect(200);
        fresh.get(result, "If-Match", "\"another\"", "Range", "bytes=2-").expect(412);
        fresh.get("/v1/jobs?after="
                + fresh.get("/v1/jobs?limit=1").json().get("next").asString());
        fresh.patch("/v1/jobs/named?ttl=1h", "If-Match", tag).expect(200);
        fresh.post("/v1/jobs/named/pass", "").expect(204);
        fresh.delete("/v1/jobs/named", "If-Match", tag).expect(204);
        Stream.of("", "/liveness", "/readiness").forEach(probe -> fresh.get("/actuator/health" + probe));
        Stream.of("/", "/v1/cluster", "/v1/usage", "/actuator/prometheus", "/openapi.yaml")
                .forEach(fresh::get);

        // Without callers no job has an owner to name. EndpointAccessIT uses that parameter.
        assertThat(fresh.exercised())
                .containsExactlyInAnyOrderElementsOf(Contract.OPERATIONS.stream()
                        .filter(operation -> !operation.equals(REMOVE_REPLICA))
                        .flatMap(operation -> operation.features(name -> !name.equals("owner")).stream())
                        .toList());
    }

    private static void useDigests(Client client) {
        String[] digest = RetriesIT.digestOf(INPUT);
        client.post("/v1/sort", INPUT, digest).expect(200);
        client.put("/v1/sort", INPUT, digest).expect(200);
        client.post("/v1/preview", INPUT, digest).expect(200);
        client.post("/v1/jobs", INPUT, digest).expect(201);
        client.put("/v1/jobs/digest", INPUT, digest).expect(201);
        String job = client.post("/v1/jobs?parts=1", "", "Idempotency-Key", "k").header("Location");
        client.put(job + "/parts/1", INPUT, digest).expect(200);
    }

    private void useStores(Client client) throws IOException {
        Files.writeString(
                Files.createDirectory(service.lake().resolve("openapi")).resolve("in.csv"), "a\n2\n1\n");
        String query =
                "?by=a&input=lake/openapi/in.csv&split-size=1MB&split-records=9&split-by=a&compress=gzip&output=lake/openapi/";
        for (Response accepted : List.of(
                client.post("/v1/jobs" + query + "one/", ""), client.put("/v1/jobs/stored" + query + "two/", ""))) {
            JsonNode job = client.get(accepted.expect(202).header("Location") + "?wait=60s")
                    .json();
            assertThat(job.at("/output/files").asInt()).isEqualTo(2);
        }
        client.get("/v1/jobs?state=succeeded").expect(200);
        client.get("/v1/stores").expect(200);
        assertThat(client.get("/v1/stores/lake/openapi/?limit=1&after=in.csv")
                        .json()
                        .findValuesAsString("name"))
                .containsExactly("one/");
    }

    /** Some of these parameters exclude each other, so each group gets its own input. */
    private static void useReadingParameters(Client client) {
        useEverywhere(
                client,
                "?by=a&format=auto&header=1&escape=backslash&footer=1&comment=%23&charset=windows-1252",
                "a,b\nz,\"\\\"\"\n#note\ny,2\nend,3\n",
                "a,b\n#note\ny,2\nz,\"\\\"\"\nend,3\n");
        useEverywhere(client, "?by=n&root=items", "{\"items\":[{\"n\":2},{\"n\":1}]}", "{\"n\":1}\n{\"n\":2}\n");
        useEverywhere(client, "?record-end=nul", "b\0a\nc\0", "a\nc\0b\0");
    }

    private static void useSortedData(Client client) {
        useEverywhere(client, "?by=:number&merge=true&invalid=drop", "9\nx\n10\n", "9\n10\n");
        useEverywhere(client, "?by=2&unique=1&keep=2", "a 3\na 2\na 1\n", "a 1\na 2\n");
        String shuffled = client.post("/v1/sort?shuffle=7", "a\nb\n").text();
        assertThat(shuffled.lines()).containsExactlyInAnyOrder("a", "b");
        useEverywhere(client, "?shuffle=7", "a\nb\n", shuffled);

        String job = client.post("/v1/jobs?by=1,2&unique=true", "a 1\nb 1\nb 2\nb 3\n")
                .header("Location");
        Response found = client.get(job + "/result?key=b&from=2&to=3");
        assertThat(found.text()).isEqualTo("b 2\n");
        assertThat(found.header("Sortie-Unique")).isEqualTo("1:text,2:number:as-written");
    }

    private static void useEverywhere(Client client, String query, String input, String output) {
        assertThat(client.post("/v1/sort" + query, input).text()).isEqualTo(output);
        assertThat(client.put("/v1/sort" + query, input).text()).isEqualTo(output);
        assertThat(client.post("/v1/preview" + query + "&whole=true", input)
                        .expect(200)
                        .json()
                        .get("sorted"))
                .hasSize(2);
        for (Response created :
                List.of(client.post("/v1/jobs" + query, input), client.put("/v1/jobs/read" + query, input))) {
            String job = created.expect(201).header("Location");
            assertThat(client.get(job + "/result").text()).isEqualTo(output);
            client.delete(job).expect(204);
        }
    }

    @Test
    void onlyAMissingReplicaCanBeRemoved() {
        assertThat(Contract.OPERATIONS).contains(REMOVE_REPLICA);
        client.delete("/v1/cluster/replicas/local").expect(409);
        client.delete("/v1/cluster/replicas/127.0.0.1:5703").expect(404);
    }

    /** The refusal of an unknown parameter lists the known ones. */
    @Test
    void everyParameterIsDocumented() {
        for (Contract.Operation operation : Contract.OPERATIONS) {
            if (operation.path().startsWith("/v1/")) {
                Set<String> names = new TreeSet<>(operation.parameters("query").keySet());
                String query = operation.method().equals("PATCH") ? "?ttl=1h&nonsense=1" : "?nonsense=1";
                assertThat(send(operation.method(), operation.path() + query)
                                .expect(400)
                                .detail())
                        .endsWith(names.isEmpty() ? "takes none." : "There are " + String.join(", ", names) + ".");
            }
        }
    }

    @Test
    void otherMethodsAreRefused() {
        for (String path : Contract.OPERATIONS.stream()
                .map(Contract.Operation::path)
                .distinct()
                .toList()) {
            for (String method : Contract.METHODS) {
                if (!Contract.OPERATIONS.contains(new Contract.Operation(method, path))) {
                    assertThat(send(method, path).status())
                            .as("%s %s", method, path)
                            .isIn(404, 405);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/error", "/actuator", "/actuator/env", "/v1", "/v1/jobs/a/b", "/application.yaml"})
    void otherPathsAreRefused(String path) {
        assertThat(client.get(path).expect(404).detail()).contains("/openapi.yaml");
    }

    private Response send(String method, String template) {
        return client.send(method, template.replaceAll("\\{\\w+}", "1"), BodyPublishers.noBody());
    }
}
