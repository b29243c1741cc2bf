package dev.sortie.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Client;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedFleetTests;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Comments, footers and empty parts in a job that three replicas share, and what {@code Content-Type} declares. */
@Tag("slow")
class FileLayoutIT extends SharedFleetTests {
    private static String rows(IntStream numbers) {
        return numbers.mapToObj(number -> "a row of some length," + number + "\n")
                .collect(Collectors.joining());
    }

    @Test
    void keepsTheCommentsAndFootersOfAllPartsInTheirOrder() {
        String odd = rows(IntStream.iterate(199_999, number -> number > 0, number -> number - 2));
        String even = rows(IntStream.iterate(200_000, number -> number > 0, number -> number - 2));
        replica(0).put("/v1/jobs/kept?by=n&comment=%23&footer=1&parts=3", "").expect(201);
        replica(0)
                .put("/v1/jobs/kept/parts/1", "# 1\na,n\n" + odd + "# 2\nTotal,1\n")
                .expect(200);
        replica(1).put("/v1/jobs/kept/parts/3", "a,n\n# 5\nTotal,3").expect(200);
        replica(2)
                .put("/v1/jobs/kept/parts/2", "# 3\na,n\n# 4\n" + even + "Total,2\n")
                .expect(200);
        String top = "# 1\na,n\n# 2\n# 3\n# 4\n# 5\n";
        String footer = "Total,1\nTotal,2\nTotal,3\n";
        replica(1).get("/v1/jobs/kept/result").expectResult(top + rows(IntStream.rangeClosed(1, 200_000)) + footer);

        Response page = replica(2)
                .get("/v1/jobs/kept/result?offset=9&limit=1")
                .expectResult(top + rows(IntStream.of(10)) + footer);
        String dialect = replica(0)
                .get("/v1/jobs/kept")
                .json()
                .get("dialect")
                .propertyStream()
                .map(each ->
                        each.getKey() + "=" + URLEncoder.encode(each.getValue().asString(), UTF_8))
                .collect(Collectors.joining("&"));
        assertThat(replica(0)
                        .post("/v1/preview?whole=true&" + dialect, page.text())
                        .json()
                        .get("records"))
                .hasToString("[{\"cells\":[\"a row of some length\",\"10\"]}]");
    }

    @Test
    void anEmptyPartLeavesTheLayoutToTheNext() {
        for (String by : List.of("n", "n:number")) {
            String job = "/v1/jobs/empty-" + by.length();
            replica(0).put(job + "?parts=4&by=" + by, "").expect(201);
            replica(0).put(job + "/parts/1", "").expect(200);
            replica(1).put(job + "/parts/2", "{\"n\":10}\n").expect(200);
            replica(2).put(job + "/parts/3", "").expect(200);
            replica(2).put(job + "/parts/4", "{\"n\":9}\n").expect(200);
            Response result = replica(0).get(job + "/result").expectResult("{\"n\":9}\n{\"n\":10}\n");
            assertThat(result.header("Content-Type")).isEqualTo("application/x-ndjson");
        }
    }

    /** Part 1 settles the layout and then fails on its last line, after part 2 has been accepted in that layout. */
    private void failPartOneLate(String job, String partTwo) throws IOException {
        replica(0).put(job + "?parts=2&by=n:number&comment=%23", "").expect(201);
        String start = "# note\na,n\n" + rows(IntStream.range(0, 100_000));
        String last = "x,oops\n";
        try (RawConnection upload = new RawConnection(
                fleet.get(0),
                "PUT " + job + "/parts/1 HTTP/1.1",
                "Content-Length: " + (start.length() + last.length()))) {
            upload.send(start);
            replica(1).put(job + "/parts/2", partTwo).expect(200);
            upload.send(last);
            assertThat(upload.readAll()).startsWith("HTTP/1.1 422");
        }
    }

    @Test
    void aFirstPartThatIsSentAgainGivesTheHeaderOnce() throws IOException {
        failPartOneLate("/v1/jobs/again", "a,n\nq,9\n");
        replica(0).put("/v1/jobs/again/parts/1", "# new\na,n\np,10\n").expect(200);
        replica(0).get("/v1/jobs/again/result").expectResult("# new\na,n\nq,9\np,10\n");

        failPartOneLate("/v1/jobs/nothing", "");
        replica(0).put("/v1/jobs/nothing/parts/1", "").expect(200);
        assertThat(replica(0).get("/v1/jobs/nothing").json().get("state").asString())
                .isEqualTo("succeeded");
    }

    @Test
    void aLaterPartReadsHashLinesAsTheFirstDid() {
        replica(0).put("/v1/jobs/tags?parts=2&by=2", "").expect(201);
        replica(0).put("/v1/jobs/tags/parts/1", "a 5\n#x 1\n").expect(200);
        replica(0).put("/v1/jobs/tags/parts/2", "#go 9\nb 2\n").expect(200);
        replica(0).get("/v1/jobs/tags/result").expectResult("#x 1\nb 2\na 5\n#go 9\n");
    }

    @Test
    void aRecordAboveTheHeaderOfALaterPartIsNotDropped() {
        replica(0).put("/v1/jobs/above?parts=2&by=n", "").expect(201);
        replica(0).put("/v1/jobs/above/parts/1", "March,,\na,b,n\nx,,100\n").expect(200);
        assertThat(replica(0)
                        .put("/v1/jobs/above/parts/2", "y,,9\na,b,n\nw,,7\n")
                        .expect(422)
                        .detail())
                .contains("y,,9");
        replica(0).put("/v1/jobs/above/parts/2", "April,,\na,b,n\nw,,7\n").expect(200);
    }

    @Test
    void storesAHeaderOfTheMostColumns() {
        String header = IntStream.rangeClosed(1, 100_000)
                .mapToObj(each -> "c" + each)
                .collect(Collectors.joining(",", "", "\n"));
        replica(0).put("/v1/jobs/wide?by=c1", header + "10\n9\n").expect(201);
        replica(1).get("/v1/jobs/wide/result").expectResult(header + "9\n10\n");
    }

    @Test
    void honoursTheParametersOfContentType() {
        Client client = replica(0);
        client.post("/v1/sort?by=2", "a x\nb 10\nc 9\n", "Content-Type", "text/plain; header=\"Present\"")
                .expectResult("a x\nc 9\nb 10\n");
        byte[] latin = "Größe\n10\n9\n".getBytes(ISO_8859_1);
        Response answer = client.send(
                "POST",
                "/v1/sort?by=Gr%C3%B6%C3%9Fe",
                BodyPublishers.ofByteArray(latin),
                "Content-Type",
                "text/csv; charset=latin1");
        assertThat(new String(answer.expect(200).body(), ISO_8859_1)).isEqualTo("Größe\n9\n10\n");
        assertThat(answer.header("Content-Type")).isEqualTo("text/csv;charset=ISO-8859-1");
        client.post("/v1/sort", "b\na\n", "Content-Type", "application/octet-stream; charset=binary")
                .expectResult("a\nb\n");
        assertThat(client.post("/v1/sort", "b\na\n", "Content-Type", "text/csv; charset=IBM037")
                        .expect(415)
                        .detail())
                .contains("IBM037");
    }
}
