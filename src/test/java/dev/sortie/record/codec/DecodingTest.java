package dev.sortie.record.codec;

import static dev.sortie.record.codec.Compressed.compress;
import static dev.sortie.record.codec.Compressed.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.github.luben.zstd.ZstdOutputStream;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

/** Compressed and UTF-16 bodies come out whole or fail, however their bytes arrive. */
class DecodingTest {
    private static final int WINDOW = 1 << 21;

    private final List<Long> reservations = new ArrayList<>();

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD", "XZ", "BZIP2", "LZ4"})
    void readsEveryMemberAndRefusesEveryCutWithinOne(Codec codec) throws IOException {
        byte[] first = compress(codec, "pear\nfig\n");
        byte[] whole = join(first, compress(codec, ""), compress(codec, "date\n"));
        List<Integer> boundaries = List.of(first.length, first.length + compress(codec, "").length);
        for (int step : List.of(1, first.length, whole.length)) {
            assertThat(decode(arriving(whole, step))).isEqualTo("pear\nfig\ndate\n");
            for (int cut = Codec.MAGIC_LENGTH; cut < whole.length; cut++) {
                if (!boundaries.contains(cut)) {
                    assertThat(problem(arriving(Arrays.copyOf(whole, cut), step)))
                            .contains("cut off");
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void tellsDamageFromASourceThatFails(Codec codec) throws IOException {
        byte[] compressed = compress(codec, "pear\nfig\n");
        IOException reset = new EOFException();
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw reset;
            }
        };
        assertThatThrownBy(() -> decode(new SequenceInputStream(new ByteArrayInputStream(compressed, 0, 12), failing)))
                .isSameAs(reset);
        assertThat(problem(arriving(join(compressed, "more text".getBytes(UTF_8)), 99)))
                .contains("damaged");
        assertThat(problem(arriving(join(compressed, new byte[] {'x'}), 99))).contains("damaged");
        compressed[codec == Codec.ZIP ? 38 : compressed.length - 6] ^= 1;
        assertThat(problem(arriving(compressed, 99))).contains("damaged");
    }

    @Test
    void boundsWhatADecoderHolds() throws IOException {
        assertThat(decode(arriving(zstdLong(27, "x".repeat(WINDOW)), 99))).hasSize(WINDOW);
        assertThat(problem(arriving(zstdLong(27, "x".repeat(WINDOW + 1)), 99))).contains("window of 134217728");
        assertThat(problem(arriving(xz(4 << 20), 99))).contains("dictionary of 4194304");
        byte[] longName = join(
                HexFormat.of().parseHex("1f8b0808000000000003"),
                "n".repeat(4 << 20).getBytes(UTF_8));
        InputStream source = new ByteArrayInputStream(longName);
        assertThat(problem(source)).contains("damaged");
        assertThat(source.available()).isPositive();
    }

    @Test
    void reservesWhatEachFrameOrBlockAsksForAndReleasesIt() throws IOException {
        byte[] skippable = HexFormat.of().parseHex("502a4d1802000000abcd");
        String text = "x".repeat(3 * WINDOW);
        assertThat(decode(arriving(join(skippable, zstdLong(20, text), zstdLong(27, "y"), zstdLong(20, text)), 7)))
                .isEqualTo(text + "y" + text);
        assertThat(reservations).containsExactly(1L << 19, 1L << 20, 1L << 21, 0L);
        reservations.clear();
        assertThat(decode(arriving(join(xz(1 << 20), xz(1 << 19), xz(WINDOW)), 99)))
                .isEqualTo("xxx");
        assertThat(reservations).startsWith(9L << 17, 17L << 17, 0L);
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "XZ", "ZIP"})
    void skipsZerosAtTheEnd(Codec codec) throws IOException {
        byte[] padded = join(compress(codec, "a\n"), new byte[2 << 20]);
        assertThat(decode(arriving(padded, 9999))).isEqualTo("a\n");
        assertThat(problem(arriving(join(padded, new byte[] {'x'}), 9999))).contains("damaged");
    }

    @Test
    void readsAnyNumberOfEmptyOrSkippableLz4Frames() throws IOException {
        byte[] empty = HexFormat.of().parseHex("04224d186440a700000000055dcc02".repeat(50_000) + "502a4d1801000000ff");
        assertThat(decode(arriving(join(empty, compress(Codec.LZ4, "a"), empty), 9999)))
                .isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"BZh", "BZh9,name\n1,a\n", "PK,name\n1,a\n", "PK00,name\n", "7zXZ\n"})
    void textThatStartsLikeAMagicNumberIsText(String text) throws IOException {
        assertThat(decode(arriving(text.getBytes(UTF_8), 1))).isEqualTo(text);
    }

    @Test
    void readsTheOneFileOfAZipAndRefusesEveryCut() throws IOException {
        byte[] zip = zip("a\n", "d/", "d/.DS_Store", "d/t.csv", "__MACOSX/", "__MACOSX/d/._t.csv");
        assertThat(decode(arriving(zip, 1))).isEqualTo("a\n");
        for (int cut = 4; cut < zip.length; cut++) {
            assertThat(problem(arriving(Arrays.copyOf(zip, cut), 99))).contains("cut off");
        }
    }

    @Test
    void saysWhyAZipIsRefused() throws IOException {
        assertThat(problem(arriving(zip("a", "a.csv", "b.csv"), 99))).contains("more than one", "b.csv");
        assertThat(problem(arriving(join(zip("a", "a.csv"), zip("a", "b.csv")), 99)))
                .contains("damaged");
        assertThat(problem(arriving(zip(""), 99))).contains("no file");
        assertThat(problem(arriving(zip("", "d/"), 99))).contains("no file");
        for (String first :
                List.of("[Content_Types].xml", "mimetype", "docProps/app.xml", "xl/worksheets/sheet1.xml")) {
            assertThat(problem(arriving(zip("a", first, "other"), 99))).contains("Save the sheet as CSV");
        }
        assertThat(problem(changedZip(6, 9))).contains("encrypted");
        assertThat(problem(changedZip(8, 93))).contains("method");
        byte[] zip = zip("a", "a.csv");
        int checksum = new String(zip, ISO_8859_1).indexOf("PK\7\b") + 4;
        assertThat(problem(changedZip(checksum, zip[checksum] ^ 1))).contains("damaged");
        byte[] storedWithoutSize = Arrays.copyOf(zip, 35);
        storedWithoutSize[8] = 0;
        assertThat(problem(arriving(join(storedWithoutSize, new byte[2 << 20]), 9999)))
                .contains("without its size");
    }

    private static InputStream changedZip(int offset, int value) throws IOException {
        byte[] zip = zip("a", "a.csv");
        zip[offset] = (byte) value;
        return arriving(zip, 99);
    }

    private static byte[] zstdLong(int windowLog, String text) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream encoder = new ZstdOutputStream(compressed).setLong(windowLog)) {
            encoder.write(text.getBytes(UTF_8));
        }
        return compressed.toByteArray();
    }

    private static byte[] xz(int dictionary) throws IOException {
        LZMA2Options options = new LZMA2Options(0);
        options.setDictSize(dictionary);
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream encoder = new XZOutputStream(compressed, options)) {
            encoder.write('x');
        }
        return compressed.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void convertsMarkedText(String charset) throws IOException {
        String text = "Zoë 😀\r\n".repeat(5000);
        assertThat(decode(arriving(("\uFEFF" + text).getBytes(charset), 7))).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void convertsEveryMixOfCharactersInPiecesOfAnySize(String charset) throws IOException {
        Random random = new Random(1);
        int[] others = {0x80, 0xFF, 0x100, 0x7FF, 0x800, 0x4100, 0xFFFF, 0x10000, 0x10FFFF};
        StringBuilder text = new StringBuilder("a");
        for (int index = 0; index < 400_000; index++) {
            boolean ascii = random.nextInt(index < 200_000 ? 20 : 2) > 0;
            text.appendCodePoint(ascii ? random.nextInt(0x80) : others[random.nextInt(others.length)]);
        }
        InputStream whole = new ByteArrayInputStream(("\uFEFF" + text).getBytes(charset));
        InputStream pieces = new FilterInputStream(whole) {
            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                return super.read(bytes, from, Math.min(length, 1 + random.nextInt(random.nextBoolean() ? 9 : 99_999)));
            }
        };
        byte[] utf8 = new byte[4 << 20];

        int length = Utf16.convert(pieces, null).readNBytes(utf8, 0, utf8.length);

        assertThat(Arrays.copyOf(utf8, length)).isEqualTo(text.toString().getBytes(UTF_8));
    }

    @Test
    void refusesMalformedUtf16() {
        byte[] text = "\uFEFFa😀".getBytes(UTF_16LE);
        for (int cut : List.of(3, 5, 6, 7)) {
            assertThat(problem(arriving(Arrays.copyOf(text, cut), 99))).contains("UTF-16");
        }
        assertThat(problem(arriving(HexFormat.of().parseHex("fffe00dc6100"), 99)))
                .contains("UTF-16");
    }

    private String decode(InputStream body) throws IOException {
        PushbackInputStream sent = new PushbackInputStream(body, Codec.MAGIC_LENGTH);
        Codec codec = Codec.of(sent);
        DecoderMemory memory = new DecoderMemory() {
            @Override
            public long largestWindow() {
                return WINDOW;
            }

            @Override
            public void reserve(long bytes) {
                reservations.add(bytes);
            }
        };
        try (InputStream plain = codec == Codec.NONE ? sent : new Decompressor(sent, codec, memory)) {
            return new String(Utf16.convert(plain, null).readAllBytes(), UTF_8);
        }
    }

    private String problem(InputStream body) {
        ProblemException problem = catchThrowableOfType(ProblemException.class, () -> decode(body));
        assertThat(problem).isNotNull().extracting(ProblemException::kind).isEqualTo(ErrorKind.BAD_DATA);
        return problem.problem().detail();
    }

    /** Like a socket that pauses: a few bytes at a time, and none ever available. */
    private static InputStream arriving(byte[] bytes, int step) {
        return new FilterInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            public int read(byte[] target, int from, int length) throws IOException {
                return super.read(target, from, Math.min(length, step));
            }

            @Override
            public int available() {
                return 0;
            }
        };
    }

    private static byte[] join(byte[]... pieces) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Stream.of(pieces).forEach(joined::writeBytes);
        return joined.toByteArray();
    }
}
