package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fast paths that bypass a library agree with that library, on valid and nearly valid values. */
class FastPathTest {
    private static final int TRIES = 20_000;
    private final Random random = new Random(1);

    private String mutate(String right, String alphabet) {
        StringBuilder text = new StringBuilder(right);
        for (int changes = random.nextInt(3); changes > 0; changes--) {
            int at = random.nextInt(text.length());
            String character = String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())));
            switch (random.nextInt(6)) {
                case 0 -> text.deleteCharAt(at);
                case 1 -> text.insert(at, character);
                default -> text.replace(at, at + 1, character);
            }
        }
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"dd/MM/yyyy HH:mm", "yyyyMMdd", "MM-dd-yyyy'T'HH:mm:ss.SSS", "HH dd.MM.yyyy", "yyyyMMddHHmmss"})
    void aFixedPatternReadsAsJavaTimeDoes(String pattern) {
        FixedTimePattern quick = FixedTimePattern.of(pattern);
        TimePattern library = new TimePattern(pattern);
        int read = 0;
        for (int count = 0; count < TRIES; count++) {
            String text = mutate(
                    DateTimeFormatter.ofPattern(pattern)
                            .format(Instant.ofEpochMilli(random.nextLong(1L << 43))
                                    .atZone(ZoneOffset.UTC)),
                    "00112349/:. tT");
            Timestamp atDay = quick.read(text.getBytes(UTF_8), 0, text.length());
            if (atDay != null) {
                assertThat(atDay).as(text).isEqualTo(library.read(text));
                read++;
            }
        }
        assertThat(read).isGreaterThan(TRIES / 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "d/M/yyyy",
                "dd MMM yyyy",
                "yyyy-MM",
                "yyyy-MM-dd mm",
                "yyyy-MM-dd-dd",
                "yyyy-MM-dd[ HH]",
                "yy-MM-dd"
            })
    void otherPatternsAreLeftToJavaTime(String pattern) {
        assertThat(FixedTimePattern.of(pattern)).isNull();
    }

    @Test
    void anIpv4AddressReadsAsTheJdkDoes() {
        for (int count = 0; count < TRIES; count++) {
            String text = mutate("192.68.3.250", "0129..");
            byte[] rank = IpAddress.rank(text.getBytes(UTF_8), 0, text.length());
            byte[] expected = text.matches("(\\d{1,3}\\.){3}\\d{1,3}") ? byJdk(text) : null;
            assertThat(rank == null ? null : Arrays.copyOfRange(rank, 1, 5))
                    .as(text)
                    .isEqualTo(expected);
        }
    }

    private static byte[] byJdk(String address) {
        try {
            return InetAddress.ofLiteral(address).getAddress();
        } catch (IllegalArgumentException invalid) {
            return null;
        }
    }

    @Test
    void sizesAndVersionsKeepToTheirGrammars() {
        for (int count = 0; count < TRIES; count++) {
            String size = mutate(List.of("1.5 KiB", "12bytes", "+.5Mb").get(count % 3), "1. kKiBsx-");
            assertThat(ByteSize.read(size.getBytes(UTF_8), 0, size.length()) != null)
                    .as(size)
                    .isEqualTo(size.matches("(?i)[-+]?(\\d+|\\d*\\.\\d+) ?([KMGTPEZY]i?)?(B|bytes?)?"));
            String version = mutate("v1.20.3-rc.1+b-7", "1.-+av_");
            assertThat(SemanticVersion.rank(version.getBytes(UTF_8), 0, version.length()) != null)
                    .as(version)
                    .isEqualTo(version.matches("v?\\d+\\.\\d+\\.\\d+(-[-\\da-z]+(\\.[-\\da-z]+)*)?(\\+[-.\\da-z]+)?"));
        }
    }
}
