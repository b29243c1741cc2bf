package dev.sortie.record.inference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.record.key.KeyBuffer;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.Value;
import dev.sortie.record.key.Values;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Placeholders do not affect the type, nothing falls back to text silently, and every suggested fix works. */
class InferenceTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "\\N",
                "None",
                "#N/A",
                "NaT",
                "<NA>",
                "(null)",
                "<nil>",
                "n.a.",
                ".",
                "..",
                "?",
                "–",
                "--",
                "-1.#IND",
                "0000-00-00",
                "0000-00-00 00:00:00",
                "00/00/0000"
            })
    void aKnownPlaceholderIsNoValueExceptAsText(String placeholder) {
        assertThat(Column.of("v", placeholder, placeholder, "9")).hasToString("v:number");
        for (String by : List.of("v", "v:number", "v:time", "v:ip", "v:size", "v:semver", "v:text", "v:natural")) {
            assertThat(Column.of(by, "9").key().append(Column.cell(placeholder), true, new KeyBuffer()))
                    .as(by)
                    .isEqualTo(by.equals("v:text") || by.equals("v:natural"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tbd & tbd & pending & false & 9            | number
            tbd & pending & false & open & 9           | text
            never & never & 2024-01-31                 | time
            inf & wrn & err                            | text
            Apr & Jan & Feb & Unknown                  | time(month)
            Jan & Jan                                  | time(month)
            März & Mai & Dez.                          | time(month)
            Jan & May & Bob                            | text
            set & out                                  | text
            Apr  2 07:00:00 & Feb 29 10:00:00          | time(no-year)
            10:00:00,050 & 09:59:59,900]               | time(clock)
            9 AM & 1 PM                                | time(clock)
            5.5 mag & 4 mag                            | number(mag)
            S & M & L & 2XL                            | text
            tbd & tbd & tbd & 5kg & 10kg               | number(kg)
            3/4 & 1/2                                  | text
            10001 & 02134 & 02134-1001                 | text
            5551234567 & 5551234568 & (555) 123-4567   | text
            0306406152 & 0140449132 & 080442957X       | text
            192.168.100.200 & 192.168.100.201 & 10.0.0.1 | text
            1.2.10 & 1.2.11 & 1.2.9                    | text
            12A & 7B & 3C & 9G                         | text
            INV-2024-01 & INV-2024-02                  | text
            Apollo 13 (1995) & Rocky 2 (1979)          | text
            backup-2024-01-31.tar                      | text
            Report March 2024                          | text
            2024-01-31 10:00:00 job started            | text
            2024-01-31T10:00:00Z:                      | text
            2024-Q1 & 2024-W05                         | text
            00:11:22:33:44:55 & 10:20:30:01:02:03      | text
            10.0.0.1:8080 & 10.0.0.2:22                | text
            John 3:16 & Mark 1:15                      | text
            """)
    void infers(String sample, String type) {
        assertThat(Column.of("v", sample.split(" & "))).hasToString("v:" + type);
    }

    @Test
    void oneMonthAndARareWordAreMonths() {
        assertThat(Column.of("v", ("Jan ".repeat(10) + "TBD").split(" "))).hasToString("v:time(month)");
    }

    @Test
    void looksPastKnownPlaceholdersToTheEndAndPastWordsOnlySoFar() {
        assertThat(inference("?", "\\N").needsValues(Long.MAX_VALUE)).isTrue();
        assertThat(inference("?", "9").needsValues(0)).isFalse();
        for (TypeInference words : List.of(inference("pending"), inference("+", "-"))) {
            assertThat(words.canInfer()).isTrue();
            assertThat(words.needsValues(1 << 20)).isTrue();
            assertThat(words.needsValues(8 << 20)).isFalse();
        }
    }

    private static TypeInference inference(String... values) {
        TypeInference inference = new TypeInference(KeySpec.parse("v"), false);
        List.of(values).forEach(text -> inference.add(Column.cell(text)));
        return inference;
    }

    /** Each sample is listed in its correct sort order. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Jan 2 & Feb 4 & March 3 & April 1          | time([MMMM][MMM] d)
            3 May & 1 Jun                              | time(d MMM)
            1/5 & 2/14 & 12/31                         | time(M/d)
            31.01. & 01.02.                            | time(d.M.)
            2nd May & 11th May & 1st June              | time(d['st']['nd']['rd']['th'] MMMM)
            20:19 27/12/2023 & 10:00 18/01/2024        | time(H:mm d/M/yyyy)
            9:05 PM, Jan 3 2024 & 8:00 AM, Feb 1 2024  | time(h:mm a, MMM d yyyy)
            31/01/2024 9h30 & 31/01/2024 10h30         | time(d/M/yyyy H'h'mm)
            12/30 23:00:00.123 & 12/31 01:00:00.000    | time(M/d H:mm:ss.SSS)
            Q4 2023 & Q1 2024                          | time(QQQ yyyy)
            2024年2月3日 & 2024年10月1日                | time(yyyy年M月d日)
            Mon Jan 15 01:37:24 IST 2024 & Thu Feb 01 01:00:00 IST 2024 | time(EEE MMM d H:mm:ss 'IST' yyyy)
            2024-01-31 10:00 Asia/Tokyo & 2024-01-31 09:00 Europe/Paris | time(yyyy-M-d H:mm VV)
            900B & 900K & 1.5M                         | size
            1st & 2nd & 10th                           | natural
            """)
    void rejectsAnUnsupportedFormatWithAFixThatOrdersIt(String sample, String type) {
        String[] values = sample.split(" & ");
        Problem problem = problem(() -> Column.of("v:nulls-first", values));
        assertThat(problem.key()).isEqualTo("v:nulls-first");
        assertThat(advised(problem)).containsExactly("v:" + type + ":nulls-first", "v:text:nulls-first");
        Column fixed = Column.of(advised(problem).getFirst(), values);
        assertThat(List.of(values).stream().map(fixed::bytes).toList())
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "２５ & １００",
                "٢٥ & ٣٫٥",
                "２０２４/１/３１",
                "3 marca 2024",
                "3 января 2024 г.",
                "lundi 3 mars 2024",
                "3. März",
                "5kg & 300g",
                "250ms & 1.5s & 1h30m",
                "<5 & >100 & 7",
                "$1.2M & $900K"
            })
    void rejectsAFormatThatNoTypeParses(String sample) {
        assertThat(advised(problem(() -> Column.of("v", sample.split(" & "))))).containsExactly("v:text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3          | 12A        | natural
            3          | 1.5 GB     | size
            3          | 1.2.3      | semver & natural
            3          | 10.0.0.1   | ip
            3          | 1,50 €     | number(decimal-comma,€)
            2024-01-31 | 03/04/2029 | time(day-first) & time(month-first)
            31/01/2024 | 03/04/29   | time(day-first,from-1950)
            """)
    void advisesTheTypesThatReadALateValue(String first, String late, String types) {
        Problem problem = problem(() -> Column.of("v:desc", first).bytes(late));
        assertThat(advised(problem))
                .isEqualTo(List.of((types + " & text").split(" & ")).stream()
                        .map(type -> "v:" + type + ":desc")
                        .toList());
        assertThat(problem.fixes()).last().isEqualTo(Map.of("invalid", "last"));
    }

    @Test
    void offersEachDateOrderForATwoDigitYear() {
        assertThat(advised(problem(() -> Column.of("v:desc", "12/31/20", "01/15/19"))))
                .containsExactly("v:time(month-first,from-1950):desc", "v:text:desc");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"$date":"2024-01-08T10:00:00.5Z"}           | at.$date:desc
            { "$date": {"$numberLong": "17"}}  | at.$date.$numberLong:desc
            [{"a.b":1}]                        | at.0.'a.b':desc
            """)
    void namesTheMemberToSortBy(String json, String by) {
        Value value = Values.of(Value.Kind.COMPOUND, json.getBytes(UTF_8));
        assertThat(advised(problem(() -> {
                    TypeInference inference = new TypeInference(KeySpec.parse("at:desc"), false);
                    inference.add(value);
                    new Column(inference.infer()).bytes(value);
                })))
                .containsExactly(by);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BST", "IST", "AST"})
    void refusesAnAmbiguousZoneByName(String zone) {
        for (String by : List.of("v:time(dd/MM/yyyy HH:mm z)", "v:time(day-first)")) {
            assertThat(problem(() -> Column.of(by).bytes("01/07/2024 12:30 " + zone))
                            .detail())
                    .contains("zone name " + zone);
        }
    }

    @Test
    void distinguishesAnAmbiguousFormatFromAnInvalidValue() {
        for (String value : List.of("01/02/2024", "Q1 2024", "1h30m")) {
            assertThat(problem(() -> Column.of("v", value)).code()).isEqualTo(ErrorCode.AMBIGUOUS_INPUT);
        }
        assertThat(problem(() -> Column.of("v", "1", "2").bytes("3x4")).code()).isEqualTo(ErrorCode.INVALID_RECORD);
    }

    /** The {@code by} values among a problem's fixes. Also checks that the detail mentions each. */
    private static List<String> advised(Problem problem) {
        List<String> keys = problem.fixes().stream()
                .filter(fix -> fix.containsKey("by"))
                .map(fix -> fix.get("by"))
                .toList();
        keys.forEach(by -> assertThat(problem.detail()).contains("by=" + by));
        return keys;
    }

    private static Problem problem(ThrowingCallable call) {
        ProblemException problem = catchThrowableOfType(ProblemException.class, call);
        assertThat(problem).as("the error").isNotNull();
        return problem.problem();
    }
}
