package dev.sortie.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.SharedService;
import java.net.URLEncoder;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.ContentDisposition;
import tools.jackson.databind.JsonNode;

/** What a job tells of its input to a client that did not upload it: its name, its dialect and its invalid records. */
class JobDescriptionIT extends SharedService {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Umsätze März 2029.csv | csv    |                | Umsätze März 2029.sorted.csv
            売上 📈.TXT            | tsv    |                | 売上 📈.sorted.tsv
            orders.json.gz        | json   |                | orders.sorted.ndjson
            orders.zip            | csv    | ?compress=gzip | orders.sorted.csv.gz
            access.log.xz         | text   | ?compress=zstd | access.sorted.log.zst
            syslog.1              | text   |                | syslog.1.sorted.txt
            .history              | text   |                | .history.sorted.txt
            a"; b=100%41.csv      | csv    |                | a"; b=100%41.sorted.csv
            """)
    void theDownloadIsNamedAfterTheFile(String filename, String format, String query, String download) {
        client.put("/v1/jobs/a?format=" + format + "&filename=" + URLEncoder.encode(filename, UTF_8), "{}\n")
                .expect(201);
        assertThat(client.get("/v1/jobs/a").json().get("filename").asString()).isEqualTo(filename);
        String disposition =
                client.get("/v1/jobs/a/result" + (query == null ? "" : query)).header("Content-Disposition");
        assertThat(disposition).matches("\\p{Print}+");
        assertThat(ContentDisposition.parse(disposition).getFilename()).isEqualTo(download);
    }

    @Test
    void withoutAFileTheDownloadIsNamedAfterTheJob() {
        assertThat(client.put("/v1/jobs/march?format=csv", "a\n").json().has("filename"))
                .isFalse();
        assertThat(client.get("/v1/jobs/march/result").header("Content-Disposition"))
                .startsWith("attachment; filename=\"march.sorted.csv\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "../a.csv", "C:%5Ca.csv", "a%0D%0Ab.csv", "a%00.csv", "a%C2%85.csv"})
    void aPathOrAControlCharacterIsRefused(String filename) {
        assertThat(client.put("/v1/jobs/a?filename=" + filename, "a\n")
                        .expect(400)
                        .detail())
                .startsWith("filename=");
    }

    @Test
    void aNameHasAtMost255Characters() {
        String longest = URLEncoder.encode("📈".repeat(255), UTF_8);
        client.put("/v1/jobs/a?filename=" + longest, "a\n").expect(201);
        client.get("/v1/jobs/a/result").expectResult("a\n");
        client.put("/v1/jobs/b?filename=x" + longest, "a\n").expect(400);
    }

    @Test
    void theDialectReadsAPageOfTheResult() {
        client.put("/v1/jobs/a?format=csv&delimiter=~&by=n:number&invalid=last", "n~v\nx~c\n2~b\n1~a\n");
        JsonNode job = client.get("/v1/jobs/a").json();
        assertThat(job.required("invalidRecords").asLong()).isEqualTo(1);

        String dialect = job.required("dialect")
                .propertyStream()
                .map(each ->
                        each.getKey() + "=" + URLEncoder.encode(each.getValue().asString(), UTF_8))
                .collect(Collectors.joining("&"));
        String page = client.get("/v1/jobs/a/result?limit=1").text();
        assertThat(client.post("/v1/preview?" + dialect, page).json().at("/records/0/cells"))
                .hasToString("[\"1\",\"a\"]");
    }
}
