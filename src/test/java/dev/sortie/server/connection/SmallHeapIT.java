package dev.sortie.server.connection;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import dev.sortie.record.codec.Codec;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs at the limits are sorted, and those beyond them are refused, by a service whose heap could not hold them. */
@Timeout(120)
@Tag("slow")
class SmallHeapIT {
    private static final int MAX_RECORD = 2 << 20;
    private static final int MAX_INPUT = 6 << 20;

    @AutoClose
    private static Service service;

    @BeforeAll
    static void start() throws IOException {
        service = Service.start(
                List.of("-Xmx48m", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError"),
                "--sortie.memory=" + 32 * MAX_RECORD,
                "--sortie.max-input-size=" + MAX_INPUT);
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        service.awaitEmpty();
        assertThat(service.log()).doesNotContain("\tat ", " ERROR ");
    }

    /** A tilde stands for a line break. The last record goes on for a gigabyte. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format=text        | a~                  | x  | UTF-8
            format=text        | \uFEFFa~            | 語 | UTF-16LE
            by=v               | v~"                 | ~  | UTF-8
            by=v               | v~1                 | ,  | UTF-8
            by=v&invalid=last  | {"v":1}~{"v":       | 9  | UTF-8
            by=v&format=ndjson | {"v":1}~            | [  | UTF-8
            by=v               | [{"v":1},~{"v":"    | x  | UTF-8
            by=v               | [{"v":1},~          | [  | UTF-8
            by=v               | \uFEFF[{"v":1},~[   | 1, | UTF-16BE
            """)
    void refusesAnEndlessRecordWithItsLine(String query, String start, String filler, Charset charset)
            throws IOException {
        Response answer = sort(query, bomb(Codec.ZSTD, start.replace('~', '\n'), filler.replace('~', '\n'), charset))
                .expect(413);
        assertThat(answer.json().get("limit").asInt()).isEqualTo(MAX_RECORD);
        assertThat(answer.json().get("line").asInt()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD"})
    void refusesABombOfRecordsOrOfSpace(Codec codec) throws IOException {
        for (byte[] bomb : List.of(
                bomb(codec, "", "{\"v\":\"" + "x".repeat(100) + "\"}\n", UTF_8),
                bomb(codec, "[{\"v\":", " ", UTF_8),
                bomb(codec, "\uFEFF[{\"v\":", "\n", UTF_16LE))) {
            assertThat(sort("by=v", bomb).expect(413).json().get("limit").asInt())
                    .isEqualTo(MAX_INPUT);
        }
    }

    /** Each input is only a frame header, which asks for 4 GiB, for 2 TiB, or for one segment of 1 TiB. */
    @ParameterizedTest
    @ValueSource(strings = {"00b0", "00f8", "e00000000000010000"})
    void refusesAHugeZstdWindow(String header) {
        Response answer = sort("format=text", HexFormat.of().parseHex("28b52ffd" + header + "090000" + "61"))
                .expect(422);
        assertThat(answer.detail()).contains("window");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ndjson", "json"})
    void nestsAThousandDeep(String format) {
        String query = "by=v&format=" + format;
        assertThat(sort(query, nested(1000)).expect(200).text()).isEqualTo(nested(1000));
        for (int depth : List.of(1001, 200_000)) {
            assertThat(sort(query, nested(depth)).expect(422).detail()).contains("nested more than 1000");
        }
    }

    private static String nested(int depth) {
        return "{\"v\":1,\"w\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}\n";
    }

    @ParameterizedTest
    @ValueSource(strings = {"v", "v:number", "v:number(either-mark)", "v:natural", "v:text(de)"})
    void tellsNumbersApartByTheLastDigitThatARecordCanHold(String by) {
        String digits = "7".repeat(MAX_RECORD - 2);
        assertThat(sort("by=" + by, "v\n" + digits + "2\n" + digits + "1\n")
                        .expect(200)
                        .text()
                        .equals("v\n" + digits + "1\n" + digits + "2\n"))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"time", "time(yyyy-MM-dd)", "size", "ip", "semver"})
    void refusesThoseDigitsAsAnyOtherType(String type) {
        assertThat(sort("by=v:" + type, "v\n" + "7".repeat(MAX_RECORD - 1))
                        .expect(422)
                        .detail())
                .contains("is not");
    }

    @Test
    void readsExponentsOfEighteenDigitsAndSizesOfForty() {
        String huge = "1e" + "9".repeat(18) + "\n";
        String tiny = "1e-" + "9".repeat(18) + "\n";
        assertThat(sort("by=:number", huge + tiny + "0\n").expect(200).text()).isEqualTo("0\n" + tiny + huge);
        for (int digits : List.of(19, MAX_RECORD - 3)) {
            assertThat(sort("by=:number", "1e" + "9".repeat(digits)).expect(422).detail())
                    .contains("exponent");
        }
        sort("by=:size", "9".repeat(40) + "." + "9".repeat(40) + "Y").expect(200);
        sort("by=:size", "9".repeat(41)).expect(422);
    }

    /** Collation expands the ligature to eighteen letters, and case folding expands the iota to three. */
    @ParameterizedTest
    @CsvSource({"'v,v,v,v,v', xyz", "v:text(ar), \uFDFA", "v:ignore-case, \u0390a"})
    void refusesKeysThatOutgrowTheirRecord(String by, String threeBytes) {
        assertThat(sort("by=" + by, "v\n" + threeBytes.repeat(MAX_RECORD / 3 - 1))
                        .expect(413)
                        .detail())
                .contains("keys of this record");
    }

    @Test
    void refusesAHeaderOfTooManyColumnsButSortsSuchARow() {
        assertThat(sort("by=v", "v" + ",a".repeat(99_999) + "\n1\n").expect(200).text())
                .endsWith("a\n1\n");
        for (String cell : List.of(",a", ",")) {
            String row = "v" + cell.repeat(500_000) + "\n";
            assertThat(sort("by=v", row + "1\n").expect(422).detail()).contains("more than 100000 columns");
            assertThat(sort("by=1&format=csv&header=false", row).expect(200).body())
                    .hasSize(row.length());
        }
        assertThat(sort("by=9999999&format=text", "a ".repeat(MAX_RECORD / 2 - 1))
                        .expect(422)
                        .detail())
                .contains("No record has the field");
    }

    /** Vietnamese collation reorders accents, which for a sequence this long would exceed the timeout. */
    @Test
    void collatesAnEndlessRunOfAccents() {
        String accents = "\u0301\u0316".repeat(100_000);
        assertThat(sort("by=:text(vi)", "b\na" + accents).expect(200).text()).endsWith("\nb\n");
    }

    private static Response sort(String query, String body) {
        return sort(query, body.getBytes(UTF_8));
    }

    private static Response sort(String query, byte[] body) {
        return service.client().send("POST", "/v1/sort?" + query, BodyPublishers.ofByteArray(body));
    }

    /** The start, followed by about a gigabyte of filler, as gzip members of one megabyte. */
    private static byte[] bomb(Codec codec, String start, String filler, Charset charset) throws IOException {
        byte[] member = pack(
                codec,
                filler.repeat((1 << 20) / filler.getBytes(charset).length).getBytes(charset));
        ByteArrayOutputStream bomb = new ByteArrayOutputStream();
        bomb.write(pack(codec, start.getBytes(charset)));
        Collections.nCopies(1 << 10, member).forEach(bomb::writeBytes);
        return bomb.toByteArray();
    }

    private static byte[] pack(Codec codec, byte[] contents) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream packer = codec == Codec.GZIP ? new GZIPOutputStream(packed) : new ZstdOutputStream(packed)) {
            packer.write(contents);
        }
        return packed.toByteArray();
    }
}
