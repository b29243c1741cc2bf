package dev.sortie.server.security;

import static dev.sortie.server.security.EndpointAccessIT.as;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** Jobs that are shared for reading. {@link EndpointAccessIT} has the status of each call. */
@Timeout(120)
@Tag("slow")
class JobReadersIT {
    private static final String[] ALICE = as("the-key-that-alice-has");
    private static final String[] BOB = as("the-key-that-bob-has");
    private static final String[] CAROL = as("the-key-that-carol-has");

    private static Service service;
    private static Client client;

    @BeforeAll
    static void start() throws IOException {
        service = Service.prepare();
        Stream.of("alice", "bob", "carol")
                .forEach(name -> service.with("sortie.api-keys." + name, "the-key-that-" + name + "-has"));
        service.restart();
        client = service.client();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void aReaderReadsLooksUpAndDownloads() {
        client.put("/v1/jobs/read?by=1&readers=bob,oidc:x&readers=bob", "b\na\n", ALICE)
                .expect(201);
        client.put("/v1/jobs/read", "own\n", BOB).expect(201);
        JsonNode job = client.get("/v1/jobs/read?owner=alice&wait=10s", BOB)
                .expect(200)
                .json();
        assertThat(job.get("owner").asString()).isEqualTo("alice");
        assertThat(job.get("readers")).hasToString("[\"bob\",\"oidc:x\"]");
        client.get("/v1/jobs/read/result?owner=alice&key=b", BOB).expectResult("b\n");
        client.get("/v1/jobs/read/result", BOB).expectResult("own\n");

        String cookie = client.post("/v1/jobs/read/pass?owner=alice", "", BOB).header("Set-Cookie");
        String[] pass = {"Cookie", cookie.split(";")[0]};
        client.get("/v1/jobs/read/result?owner=alice", pass).expectResult("a\nb\n");
        client.get("/v1/jobs/read/result", pass).expect(401);
    }

    @Test
    void toOthersAJobLooksAsIfItWereNotThere() {
        Supplier<List<String>> probes = () -> Stream.of(
                        client.get("/v1/jobs/hidden?owner=alice&wait=1h", CAROL),
                        client.get("/v1/jobs/hidden/result?owner=alice", CAROL),
                        client.get("/v1/jobs/hidden/result?owner=alice&key=a", CAROL),
                        client.delete("/v1/jobs/hidden?owner=alice", CAROL[0], CAROL[1], "If-Match", "\"x\""),
                        client.patch("/v1/jobs/hidden?owner=alice&ttl=1s", CAROL),
                        client.put("/v1/jobs/hidden/parts/9?owner=alice", "a\n", CAROL),
                        client.post("/v1/jobs/hidden/pass?owner=alice", "", CAROL),
                        client.post("/v1/jobs?input=job:alice/hidden", "", CAROL))
                .map(Response::text)
                .toList();
        List<String> absent = probes.get();
        assertThat(absent).allMatch(text -> text.contains("There is no job hidden."));
        client.put("/v1/jobs/hidden?readers=bob&parts=1", "", ALICE).expect(201);
        assertThat(probes.get()).isEqualTo(absent);
        client.put("/v1/jobs/hidden/parts/1", "a\n", ALICE).expect(200);
        assertThat(probes.get()).isEqualTo(absent);
    }

    @Test
    void aListHasTheOwnersJobsThatTheCallerMayRead() {
        for (String job :
                List.of("first?readers=*", "private", "for-bob?readers=bob", "for-alice?readers=alice", "last")) {
            client.put("/v1/jobs/" + job, "a\n", CAROL).expect(201);
        }
        JsonNode page = client.get("/v1/jobs?owner=carol&limit=1", BOB).json();
        assertThat(page.findValuesAsString("id")).containsExactly("for-bob");
        JsonNode rest = client.get(
                        "/v1/jobs?owner=carol&after=" + page.get("next").asString(), BOB)
                .json();
        assertThat(rest.findValuesAsString("id")).containsExactly("first");
        assertThat(client.get("/v1/jobs", BOB).json().findValuesAsString("owner"))
                .doesNotContain("carol");
        assertThat(client.get("/v1/jobs?owner=nobody", BOB).json().get("jobs")).isEmpty();
    }

    @Test
    void aSharedJobIsAnInputWhoseResultOutlivesIt() {
        client.put("/v1/jobs/source?readers=bob", "c\na\n", ALICE).expect(201);
        client.put("/v1/jobs/source", "b\n", BOB).expect(201);
        client.put("/v1/jobs/both?input=job:alice/source&input=job:source", "", BOB)
                .expect(202);
        client.get("/v1/jobs/both?wait=60s", BOB).expect(200);
        client.delete("/v1/jobs/source", ALICE).expect(204);
        client.get("/v1/jobs/both/result", BOB).expectResult("a\nb\nc\n");
        client.get("/v1/jobs/both?owner=bob", ALICE).expect(404);
    }

    @Test
    void aReadersCopyCountsTowardsItsOwnQuota() {
        LongSupplier used =
                () -> client.get("/v1/usage", CAROL).json().get("diskUsed").asLong();
        long before = used.getAsLong();
        client.put("/v1/jobs/large?readers=carol", "record\n".repeat(100_000), ALICE)
                .expect(201);
        client.put("/v1/jobs/copy?input=job:alice/large", "", CAROL).expect(202);
        client.get("/v1/jobs/copy?wait=60s", CAROL).expect(200);
        assertThat(used.getAsLong()).isGreaterThan(before + 700_000);
        client.delete("/v1/jobs/copy", CAROL).expect(204);
        client.delete("/v1/jobs/large", ALICE).expect(204);
    }

    @Test
    void badNamesAreRefused() {
        String many = IntStream.rangeClosed(0, 100).mapToObj(n -> "r" + n).collect(Collectors.joining(","));
        for (String query :
                List.of("readers=", "readers=a,,b", "readers=a%0Ab", "readers=oidc:", "readers=" + many, "owner=bob")) {
            client.put("/v1/jobs/bad?" + query, "a\n", ALICE).expectProblem(400, "invalid-parameter");
        }
        for (String query : List.of("owner=", "owner=*", "owner=a&owner=b")) {
            client.get("/v1/jobs/bad?" + query, ALICE).expectProblem(400, "invalid-parameter");
        }
    }
}
