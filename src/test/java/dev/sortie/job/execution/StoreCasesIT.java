package dev.sortie.job.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.server.api.CasesIT;
import dev.sortie.testing.ExpectedOutput;
import dev.sortie.testing.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The cases of {@code cases.jsonl}, as jobs from a store to a store. */
@Tag("slow")
class StoreCasesIT {
    private static final Map<ErrorKind, Integer> STATUSES =
            Map.of(ErrorKind.BAD_REQUEST, 400, ErrorKind.TOO_LARGE, 413, ErrorKind.BAD_DATA, 422);

    @TempDir
    static Path root;

    @AutoClose
    private static SimulatedCluster cluster;

    @BeforeAll
    static void start() throws IOException {
        cluster = new SimulatedCluster(root, 2, 1 << 20, 64 << 20);
    }

    @ParameterizedTest
    @MethodSource("dev.sortie.server.api.CasesIT#cases")
    void givesTheSameBytesAsTheSingleCall(JsonNode example) throws IOException {
        // A file's extension does what a request's content type does.
        String type = example.path("type").asString("");
        String file = type.startsWith("text/csv") ? "in.csv" : type.equals("application/json") ? "in.json" : "in";
        Files.write(cluster.lake.resolve(file), CasesIT.body(example));
        String query = example.get("query").asString() + (type.endsWith("header=absent") ? "&header=false" : "");
        Problem problem;
        try {
            cluster.submit(query + "&input=lake/" + file + "&output=lake/out/sorted");
            problem = cluster.finish(new Random(0)).problem();
        } catch (ProblemException refusal) {
            problem = refusal.problem();
        }
        byte[] body = problem == null
                ? Files.readAllBytes(cluster.lake.resolve("out/sorted"))
                : JsonMapper.shared().writeValueAsBytes(problem);
        CasesIT.check(example, new Response(problem == null ? 200 : STATUSES.get(problem.kind()), null, body));
        assertThat(ExpectedOutput.everythingIn(cluster.lake.resolve("out"))).hasSize(problem == null ? 1 : 0);
    }
}
