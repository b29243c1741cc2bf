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
    private static String decompress(String codec, byte[] file) throws IOException {
        InputStream compressed = new ByteArrayInputStream(file);
        try (InputStream plain =
                codec.equals("gzip") ? new GZIPInputStream(compressed) : new ZstdInputStream(compressed)) {
            return new String(plain.readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @CsvSource({"gzip,1", "zstd,1", "gzip,200000", "zstd,200000"})
    void theSingleCallCompressesItsResult(String codec, int records) throws IOException {
        String input = Lines.random(records);

        Response answer = client.post("/v1/sort?compress=" + codec, input).expect(200);

        assertThat(decompress(codec, answer.body())).isEqualTo(Lines.sorted(input));
        assertThat(answer.header("Content-Type")).isEqualTo("application/" + codec);
        assertThat(answer.header("Content-Encoding")).isNull();
        assertThat(answer.header("Sortie-Records")).isEqualTo(String.valueOf(records));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd"})
    void aJobsResultIsCompressedByPageAndHasNoRanges(String codec) throws IOException {
        client.put("/v1/jobs/packed?by=n", "n\n10\n9\n8\n").expect(201);
        String result = "/v1/jobs/packed/result?compress=" + codec;

        Response whole = client.get(result, "Range", "bytes=2-").expect(200);

        assertThat(decompress(codec, whole.body())).isEqualTo("n\n8\n9\n10\n");
        assertThat(whole.header("Accept-Ranges")).isEqualTo("none");
        assertThat(decompress(codec, client.get(result + "&offset=2").body())).isEqualTo("n\n10\n");
    }

    @Test
    void acceptEncodingAloneCompressesNothing() {
        String input = Lines.random(1000);
        assertThat(client.post("/v1/sort", input, "Accept-Encoding", "gzip, zstd")
                        .text())
                .isEqualTo(Lines.sorted(input));
    }

    @Test
    void anErrorInTheDataIsStillAProblem() {
        assertThat(client.post("/v1/sort?by=a:number&compress=gzip", "a\nx1\n")
                        .expect(422)
                        .detail())
                .contains("x1");
    }
}
