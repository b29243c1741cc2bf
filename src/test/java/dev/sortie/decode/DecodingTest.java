package dev.sortie.decode;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.github.luben.zstd.ZstdOutputStream;
import dev.sortie.problem.Category;
import dev.sortie.problem.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Packed and UTF-16 bodies come out whole or fail, however their bytes arrive. */
class DecodingTest {
    private static final int WINDOW = 1 << 21;

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD"})
    void readsEveryMemberAndRefusesEveryCutWithinOne(Packing packing) throws IOException {
        byte[] first = pack(packing, "pear\nfig\n");
        byte[] whole = join(first, pack(packing, ""), pack(packing, "date\n"));
        List<Integer> boundaries = List.of(first.length, first.length + pack(packing, "").length);
        for (int step : List.of(1, first.length, whole.length)) {
            assertThat(decode(arriving(whole, step))).isEqualTo("pear\nfig\ndate\n");
            for (int cut = Packing.MAGIC_LENGTH; cut < whole.length; cut++) {
                if (!boundaries.contains(cut)) {
                    assertThat(refusal(arriving(Arrays.copyOf(whole, cut), step)))
                            .contains("cut off");
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD"})
    void tellsDamageFromASourceThatFails(Packing packing) throws IOException {
        byte[] packed = pack(packing, "pear\nfig\n");
        IOException reset = new EOFException();
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw reset;
            }
        };
        assertThatThrownBy(() -> decode(new SequenceInputStream(new ByteArrayInputStream(packed, 0, 12), failing)))
                .isSameAs(reset);
        assertThat(refusal(arriving(join(packed, "more text".getBytes(UTF_8)), 99)))
                .contains("damaged");
        assertThat(refusal(arriving(join(packed, new byte[] {'x'}), 99))).contains("damaged");
        packed[packed.length - 6] ^= 1;
        assertThat(refusal(arriving(packed, 99))).contains("damaged");
    }

    @Test
    void boundsWhatADecoderHolds() throws IOException {
        ByteArrayOutputStream wide = new ByteArrayOutputStream();
        try (OutputStream packer = new ZstdOutputStream(wide).setLong(22)) {
            packer.write(new byte[1 << 18]);
        }
        assertThat(refusal(arriving(wide.toByteArray(), 99))).contains("window");
        byte[] longName = join(
                HexFormat.of().parseHex("1f8b0808000000000003"),
                "n".repeat(4 << 20).getBytes(UTF_8));
        InputStream source = new ByteArrayInputStream(longName);
        assertThat(refusal(source)).contains("damaged");
        assertThat(source.available()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void convertsMarkedText(String charset) throws IOException {
        String text = "Zoë 😀\r\n".repeat(5000);
        assertThat(decode(arriving(("\uFEFF" + text).getBytes(charset), 7))).isEqualTo(text);
    }

    @Test
    void refusesMalformedUtf16() {
        byte[] text = "\uFEFFa😀".getBytes(UTF_16LE);
        for (int cut : List.of(3, 5, 6, 7)) {
            assertThat(refusal(arriving(Arrays.copyOf(text, cut), 99))).contains("UTF-16");
        }
        assertThat(refusal(arriving(HexFormat.of().parseHex("fffe00dc6100"), 99)))
                .contains("UTF-16");
    }

    private static String decode(InputStream body) throws IOException {
        PushbackInputStream sent = new PushbackInputStream(body, Packing.MAGIC_LENGTH);
        Packing packing = Packing.of(sent);
        try (InputStream plain = packing == Packing.NONE ? sent : new Unpacked(sent, packing, WINDOW)) {
            return new String(Utf16.convertIfMarked(plain).readAllBytes(), UTF_8);
        }
    }

    private static String refusal(InputStream body) {
        ProblemException refusal = catchThrowableOfType(ProblemException.class, () -> decode(body));
        assertThat(refusal).isNotNull().extracting(ProblemException::category).isEqualTo(Category.BAD_DATA);
        return refusal.problem().detail();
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

    private static byte[] pack(Packing packing, String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream packer = packing == Packing.GZIP
                ? new GZIPOutputStream(packed)
                : new ZstdOutputStream(packed).setChecksum(true)) {
            packer.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }

    private static byte[] join(byte[]... pieces) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Stream.of(pieces).forEach(joined::writeBytes);
        return joined.toByteArray();
    }
}
