package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bytes of every pair of keys compare as their values do, and neither is a prefix of the other. */
class KeyOrderTest {
    private static final int SAMPLES = 500;
    private static final List<String> MODIFIERS = List.of("", ":desc", ":nulls-first", ":desc:nulls-first");

    private final Random random = new Random(1);

    /** A value (null if missing) and one text that denotes it. */
    private record Sample<T>(T value, byte[] written) {
        Sample(T value, String written) {
            this(value, written.getBytes(UTF_8));
        }

        @Override
        public String toString() {
            return new String(written, UTF_8);
        }
    }

    @Test
    void numbersCompareAsBigDecimals() {
        List<Sample<BigDecimal>> samples = new ArrayList<>();
        for (int count = 0; count < SAMPLES; count++) {
            String whole = digits();
            String fraction = random.nextBoolean() ? "" : "." + digits();
            String exponent = oneOf(
                    "",
                    "",
                    "e1",
                    "E-1",
                    "e+02",
                    "e" + random.nextInt(55, 65),
                    "e-" + random.nextInt(55, 65),
                    "e" + random.nextInt(-999_999_999, 999_999_999));
            String text = oneOf("", "", "-", "+")
                    + (whole.isEmpty() && fraction.length() < 2 ? "0" : whole)
                    + fraction
                    + exponent;
            BigDecimal value = new BigDecimal(text);
            samples.add(new Sample<>(value, text));
            samples.add(new Sample<>(value, oneOf("", " ") + value.stripTrailingZeros() + oneOf("", " ")));
        }
        BigDecimal beyond = new BigDecimal("1e2000000000");
        samples.add(new Sample<>(beyond, "Infinity"));
        samples.add(new Sample<>(beyond, "+inf"));
        samples.add(new Sample<>(beyond.negate(), "-Infinity"));
        Stream.of("", "NaN", "na", "N/A", "null", "-").forEach(word -> samples.add(new Sample<>(null, word)));
        checkEveryPair("number", samples, Comparator.naturalOrder());
    }

    private String digits() {
        return random.ints(oneOf(0, 1, 1, 2, 3, 4, 25), 0, 5)
                .mapToObj(index -> "00159".substring(index, index + 1))
                .collect(Collectors.joining());
    }

    @Test
    void timesCompareAsInstants() {
        List<Sample<Instant>> samples = new ArrayList<>(List.of(new Sample<>(null, "NA")));
        for (int count = 0; count < SAMPLES; count++) {
            LocalDate day = oneOf(
                    LocalDate.EPOCH,
                    LocalDate.of(2000, 2, 29),
                    LocalDate.of(1900, 3, 1),
                    LocalDate.ofYearDay(random.nextInt(1, 9999), random.nextInt(1, 366)));
            Instant midnight = day.atStartOfDay().toInstant(ZoneOffset.UTC);
            Instant instant = midnight.plusSeconds(oneOf(0, -1, 1, random.nextInt(86_400)))
                    .plusNanos(oneOf(0, 1, 999_999, 1_000_000, 1_000_001, 999_999_999, random.nextInt(1_000_000_000)));
            OffsetDateTime local = instant.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-56, 57) * 900));
            samples.add(new Sample<>(instant, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(local)));
            samples.add(oneOf(
                    new Sample<>(midnight, day.toString()),
                    new Sample<>(instant, instant.toString().toLowerCase(Locale.ROOT)),
                    new Sample<>(
                            instant,
                            LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                                    .toString()
                                    .replace('T', ' '))));
        }
        checkEveryPair("time", samples, Comparator.naturalOrder());
    }

    @Test
    void aLeapSecondFallsBetweenItsNeighbours() {
        List<String> times = List.of(
                "2016-12-31T23:59:59.999999999Z", "2016-12-31T23:59:60Z", "2017-01-01T00:59:60.5+01:00", "2017-01-01");
        checkEveryPair(
                "time",
                times.stream()
                        .map(time -> new Sample<>(times.indexOf(time), time))
                        .toList(),
                Integer::compare);
    }

    @Test
    void textsCompareAsTheirBytes() {
        List<Sample<byte[]>> samples = new ArrayList<>();
        for (int count = 0; count < SAMPLES; count++) {
            byte[] text = ("p".repeat(oneOf(0, 0, 6, 7, 8, 300)) + "....".substring(random.nextInt(5))).getBytes(UTF_8);
            for (int at = 0; at < text.length; at++) {
                text[at] = text[at] == '.'
                        ? oneOf(0, 1, 2, 0x70, 0x7F, 0x80, 0xFE, 0xFF).byteValue()
                        : text[at];
            }
            samples.add(new Sample<>(text, text));
        }
        checkEveryPair("text", samples, Arrays::compareUnsigned);
    }

    @ParameterizedTest
    @CsvSource({
        "number, 1e",
        "number, 1.2.3",
        "number, --1",
        "number, 0x10",
        "number, e5",
        "number, pending",
        "time, 2023-02-29",
        "time, 2024-13-01",
        "time, 2024-04-31",
        "time, 2024-01-01T25:00",
        "time, 2024-01-01T10:60",
        "time, 2024-01-01T10:00:60Z",
        "time, 2024-01-01T10:00+25:00",
        "time, 2024-01-01T"
    })
    void refusesWhatDoesNotFitADeclaredType(String type, String text) {
        ProblemException problem = catchThrowableOfType(
                ProblemException.class,
                () -> encode(key(type, false), Values.of(Value.Kind.TEXT, text.getBytes(UTF_8))));

        assertThat(problem.kind()).isEqualTo(ErrorKind.BAD_DATA);
        assertThat(problem.problem().detail()).contains(text);
    }

    @ParameterizedTest
    @CsvSource({"number, -inf 2 10 inf pending true NA", "number:desc, inf 10 2 -inf true pending NA"})
    void wordsFollowTheValuesOfAnInferredKey(String type, String ordered) {
        assertThat(Stream.of(ordered.split(" "))
                        .map(text -> encode(key(type, true), Values.of(Value.Kind.TEXT, text.getBytes(UTF_8))))
                        .toList())
                .isSortedAccordingTo(Arrays::compareUnsigned);
    }

    private static <T> void checkEveryPair(String type, List<Sample<T>> samples, Comparator<T> ascending) {
        for (String modifiers : MODIFIERS) {
            SortKey key = key(type + modifiers, false);
            Comparator<T> values = modifiers.contains("desc") ? ascending.reversed() : ascending;
            boolean nullsFirst = modifiers.contains("nulls-first");
            Comparator<T> order = nullsFirst ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
            byte[] none = encode(key, new Value());
            List<byte[]> keys = samples.stream()
                    .map(sample -> encode(key, Values.of(Value.Kind.TEXT, sample.written())))
                    .toList();
            for (int first = 0; first < keys.size(); first++) {
                T value = samples.get(first).value();
                assertThat(compare(keys.get(first), none)).isEqualTo(Integer.signum(order.compare(value, null)));
                assertThat(compare(keys.get(first), new byte[] {(byte) SortKey.INVALID}))
                        .isNegative();
                for (int second = 0; second < first; second++) {
                    int expected = Integer.signum(
                            order.compare(value, samples.get(second).value()));
                    int actual = compare(keys.get(first), keys.get(second));
                    if (actual != expected) {
                        assertThat(actual)
                                .as("%s and %s by %s", samples.get(first), samples.get(second), key)
                                .isEqualTo(expected);
                    }
                }
            }
        }
    }

    /** The sign of the comparison, or 2, which no order gives, if one key is a proper prefix of the other. */
    private static int compare(byte[] first, byte[] second) {
        return Arrays.mismatch(first, second) == Math.min(first.length, second.length)
                ? 2
                : Integer.signum(Arrays.compareUnsigned(first, second));
    }

    private static SortKey key(String type, boolean inferred) {
        return new SortKey(KeyParser.parse("field:" + type).getFirst(), inferred);
    }

    private static byte[] encode(SortKey key, Value value) {
        KeyBuffer buffer = new KeyBuffer();
        key.append(value, false, buffer);
        return Arrays.copyOf(buffer.bytes(), buffer.length());
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
