package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdInputStream;
import dev.sortie.testing.Lines;
import dev.sortie.testing.Response;
import dev.sortie.testing.SharedService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Results as compressed files. */
class CompressIT extends SharedService {
    private static String unpack(String packing, byte[] file) throws IOException {
        InputStream packed = new ByteArrayInputStream(file);
        try (InputStream plain = packing.equals("gzip") ? new GZIPInputStream(packed) : new ZstdInputStream(packed)) {
            return new String(plain.readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @CsvSource({"gzip,1", "zstd,1", "gzip,200000", "zstd,200000"})
    void theSingleCallPacksItsResult(String packing, int records) throws IOException {
        String input = Lines.random(records);

        Response answer = client.post("/v1/sort?compress=" + packing, input).expect(200);

        assertThat(unpack(packing, answer.body())).isEqualTo(Lines.sorted(input));
        assertThat(answer.header("Content-Type")).isEqualTo("application/" + packing);
        assertThat(answer.header("Content-Encoding")).isNull();
        assertThat(answer.header("Sortie-Records")).isEqualTo(String.valueOf(records));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd"})
    void aJobsResultIsPackedByPageAndHasNoRanges(String packing) throws IOException {
        client.put("/v1/jobs/packed?by=n", "n\n10\n9\n8\n").expect(201);
        String result = "/v1/jobs/packed/result?compress=" + packing;

        Response whole = client.get(result, "Range", "bytes=2-").expect(200);

        assertThat(unpack(packing, whole.body())).isEqualTo("n\n8\n9\n10\n");
        assertThat(whole.header("Accept-Ranges")).isEqualTo("none");
        assertThat(unpack(packing, client.get(result + "&offset=2").body())).isEqualTo("n\n10\n");
    }

    @Test
    void acceptEncodingAloneCompressesNothing() {
        String input = Lines.random(1000);
        assertThat(client.post("/v1/sort", input, "Accept-Encoding", "gzip, zstd")
                        .text())
                .isEqualTo(Lines.sorted(input));
    }

    @Test
    void aFaultInTheDataIsStillAProblem() {
        assertThat(client.post("/v1/sort?by=a:number&compress=gzip", "a\nx1\n")
                        .expect(422)
                        .detail())
                .contains("x1");
    }
}
