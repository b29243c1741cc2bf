package dev.sortie.record.inference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.record.key.KeyParser;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.Value;
import dev.sortie.record.key.Values;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every format of a number or time encodes like its plain form, and an ambiguous format is never guessed. */
class ValueFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1,234.5 & 7             | number                  | 1234.5
            1,234 & 20              | number                  | 1234
            1.234 & 20              | number                  | 1.234
            1.234 & 7,5             | number(decimal-comma)   | 1234
            1,234 & 0,125           | number(decimal-comma)   | 1.234
            1 234,5                 | number(decimal-comma)   | 1234.5
            1.234.567               | number(decimal-comma)   | 1234567
            12,34,567.5             | number                  | 1234567.5
            1'234.5                 | number                  | 1234.5
            −7                      | number                  | -7
            -$1,040.00 & 0 & 0      | number($)               | -1040
            R$ -5                   | number(R$)              | -5
            1.040,50 €              | number(decimal-comma,€) | 1040.5
            12.5% & 3 %             | number(%)               | 12.5
            1 200 km/h              | number(km/h)            | 1200
            5kg & 10kg              | number(kg)              | 5
            CHF 1'234.50            | number(CHF)             | 1234.5
            1.234,50 kr.            | number(decimal-comma,kr.) | 1234.5
            (1,234.50)              | number                  | -1234.5
            ($1,234.50)             | number($)               | -1234.5
            $(1,234.50)             | number($)               | -1234.5
            (12,50) €               | number(decimal-comma,€) | -12.5
            1.234,50-               | number(decimal-comma)   | -1234.5
            9:05 & 10:30            | time(clock)             | 09:05:00
            1:05 PM                 | time(clock)             | 13:05
            25:10:00                | time(clock)             | 25:10
            /Date(-1500)/           | time                    | 1969-12-31T23:59:58.5
            31.01.2024, 9:05 Uhr    | time(day-first)         | 2024-01-31T09:05
            2024. 01. 31.           | time                    | 2024-01-31
            31-JAN-2024 09.05.01.500000 PM | time             | 2024-01-31T21:05:01.5
            Jan 31, 2024 9:05 p.m.  | time                    | 2024-01-31T21:05
            Mon Jul 01 10:00:00 CEST 2024  | time             | 2024-07-01T08:00Z
            2024-01-31T10:00+01:00[Europe/Paris] | time       | 2024-01-31T09:00Z
            Wed Jan 31 2024 10:00:00 GMT+0100 (Central European Standard Time) | time | 2024-01-31T09:00Z
            2024/01/31              | time                    | 2024-01-31
            2024-1-5 9:05           | time                    | 2024-01-05T09:05
            31.1.2024               | time(day-first)         | 2024-01-31
            03/04/2029 & 13/04/2029 | time(day-first)         | 2029-04-03
            03/04/2029 & 04/13/2029 | time(month-first)       | 2029-03-04
            1/31/2024 12:05 AM      | time(month-first)       | 2024-01-31T00:05
            31 01 2024 12:05:01 pm  | time(day-first)         | 2024-01-31T12:05:01
            05/05/2029              | time                    | 2029-05-05
            31-JAN-2024             | time                    | 2024-01-31
            January 31, 2024 at 3 PM | time                   | 2024-01-31T15:00
            Sept. 2nd, 2024         | time                    | 2024-09-02
            2024 Feb 29             | time                    | 2024-02-29
            Jan 2024                | time                    | 2024-01-01
            03/2024                 | time                    | 2024-03-01
            Tue, 3 Jun 2008 11:05:30 GMT   | time             | 2008-06-03T11:05:30Z
            Tue, 03 Jun 2008 11:05:30 PDT  | time             | 2008-06-03T18:05:30Z
            10/Oct/2000:13:55:36 -0700     | time             | 2000-10-10T20:55:36Z
            2024-01-31 10:00:00.25 +01:00  | time             | 2024-01-31T09:00:00.25Z
            Mon Jan  4 01:37:24 UTC 2027   | time             | 2027-01-04T01:37:24Z
            Mon  4 Jan 01:37:24 AEDT 2027  | time             | 2027-01-03T14:37:24Z
            [10/Oct/2000:13:55:36          | time             | 2000-10-10T13:55:36Z
            [10/Oct/2000:13:55:36 -0700]   | time             | 2000-10-10T20:55:36Z
            [Wed Oct 11 14:32:52.25 2000]  | time             | 2000-10-11T14:32:52.25Z
            [2024-03-01 10:00:00,050]      | time             | 2024-03-01T10:00:00.05Z
            Fri Apr 5 08:00:00 2024 +0200  | time             | 2024-04-05T06:00Z
            2024-03-01T10:00:00Z[UTC]      | time             | 2024-03-01T10:00Z
            2024-03-01 11:00:00.5 +0200 EET m=+0.01 | time    | 2024-03-01T09:00:00.5Z
            2024-03-01 11:00:00 -0300 -03  | time             | 2024-03-01T14:00Z
            2024 APR                       | time             | 2024-04-01
            –12.5                          | number           | -12.5
            –$3                            | number($)        | -3
            """)
    void infersTheFormatAndParsesTheFirstValue(String sample, String type, String plain) {
        String[] values = sample.split(" & ");
        Column column = Column.of("v", values);
        assertThat(column).hasToString("v:" + type);
        assertThat(column.bytes(values[0])).isEqualTo(Column.of("v", plain).bytes(plain));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "10.4.1",
                "10.0.0.1",
                "1,2,3",
                "12 Main Street",
                "555-0100",
                "12-34-56",
                "12A & 7B",
                "2:1",
                "(2019)",
                "65-",
                "9:00-17:00",
                "ISO 9001",
                "CAD001",
                "(555) 123-4567",
                "2024-01-31 report"
            })
    void leavesLookalikesAsText(String value) {
        assertThat(Column.of("v", value.split(" & "))).hasToString("v:text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1,234 & 20              | number(decimal-comma) | number
            1.234 & 20              | number(decimal-comma) | number
            03/04/2029 & 05/05/2029 | time(day-first)       | time(month-first)
            03/04/29                | time(year-first,from-1950) | time(month-first,from-1950)
            12/31/99 & 01/15/19     | time(month-first,from-1950) | text
            31.1.24                 | time(day-first,from-1950) | text
            31-Jan-24               | time(day-first,from-1950) | time(year-first,from-1950)
            """)
    void offersWorkingFormatsForAnAmbiguousSample(String sample, String one, String other) {
        List<String> values = List.of(sample.split(" & "));
        Problem problem = catchThrowableOfType(ProblemException.class, () -> Column.of("v:desc", true, values))
                .problem();
        assertThat(problem.kind()).isEqualTo(ErrorKind.BAD_DATA);
        for (String type : List.of(one, other)) {
            assertThat(problem.detail()).contains("by=v:" + type + ":desc");
            assertThat(values).allMatch(Column.of("v:" + type, true, values)::fits);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            20 & 3          | 7,5        | 1,234
            20 & 3          | 7.5        | 1.234
            7,5             | 1.234      | 1.5
            7.5             | 1,234      | 12,34
            $5              | 6          | €7
            5 kg            | 6 kg       | 300 g
            5 & 7 & 3 million | 8        | 3 million
            2029-01-01      | 28/02/2030 | 03/04/2029
            28/02/2030      | 03/04/2029 | 02/28/2030
            28/02/2030      | 29/02/2032 | 29/02/2030
            28/02/2030      | 1 Mar 2030 | 28/02/30
            """)
    void rejectsALaterValueThatTheSampleLeavesAmbiguous(String sample, String clear, String doubtful) {
        Column column = Column.of("v", true, List.of(sample.split(" & ")));
        assertThat(column.fits(clear)).isTrue();
        assertThatThrownBy(() -> column.bytes(doubtful)).isInstanceOf(ProblemException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            dd/MM/yyyy HH:mm          | 03/04/2029 21:30         | 2029-04-03T21:30
            MMM yyyy                  | MAR 2029                 | 2029-03-01
            yyyyMMdd'T'HHmm VV        | 20290701T1200 Asia/Tokyo | 2029-07-01T03:00
            d.M.uuuu[ h:mm a]         | 3.4.2029                 | 2029-04-03
            dd/MM/yyyy HH:mm z        | 01/07/2024 12:00 EST     | 2024-07-01T17:00
            dd/MM/yyyy HH:mm z        | 01/01/2024 12:00 CEST    | 2024-01-01T10:00
            dd/MM/yyyy HH:mm z        | 01/07/2024 12:00 GMT+02:00 | 2024-07-01T10:00
            dd/MM/yyyy HH:mm z        | 01/07/2024 12:00 Europe/London | 2024-07-01T11:00
            dd/MM/yyyy HH:mm xx z     | 01/07/2024 12:00 +0100 BST | 2024-07-01T11:00
            dd/MM/yyyy HH:mm zzzz     | 01/07/2024 12:00 Eastern Standard Time | 2024-07-01T17:00
            no-year                   | Feb 29 07:00:00          | 2000-02-29T07:00
            month                     | Sept.                    | 2000-09-01
            HH:mm                     | 09:30                    | 2000-01-01T09:30
            month-first,from-1950     | 12/31/99                 | 1999-12-31
            year-first,from-1900      | 12/11/10                 | 1912-11-10
            """)
    void parsesADeclaredFormat(String argument, String value, String plain) {
        Column column = Column.of("v:time(" + argument + ")");
        assertThat(column.bytes(value)).isEqualTo(Column.of("v:time").bytes(plain));
        assertThat(column.fits(value + "x")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time(YYYY-MM-dd)",
                "time(dd/mm/yyyy)",
                "time(yyyy-MM-dd hh:mm)",
                "time(b)",
                "time()",
                "number(decimal-dot)",
                "text(klingon)",
                "ip(4)"
            })
    void refusesATypeThatWouldMisread(String type) {
        assertThat(catchThrowableOfType(ProblemException.class, () -> KeyParser.parse("v:" + type))
                        .kind())
                .isEqualTo(ErrorKind.BAD_REQUEST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"31/01/2024 10:00 BST", "31/01/2024 10h30", "Mon Jan  4 01:37:24 IST 2027", "2024年1月31日"})
    void rejectsATimeInAnUnsupportedFormat(String value) {
        assertThat(problem(() -> Column.of("v", value))).contains(value, "by=v:time(", "by=v:text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"de-DE", "de-AT", "fr-FR", "es-ES", "it-IT", "pt-BR", "nl-NL"})
    void readsTheMonthNamesThatTheJdkWrites(String language) {
        Column column = Column.of("v:time");
        for (FormatStyle style : List.of(FormatStyle.MEDIUM, FormatStyle.LONG)) {
            DateTimeFormatter format =
                    DateTimeFormatter.ofLocalizedDate(style).withLocale(Locale.forLanguageTag(language));
            for (int month = 1; month <= 12; month++) {
                LocalDate date = LocalDate.of(2024, month, 23);
                assertThat(column.bytes(format.format(date))).isEqualTo(column.bytes(date.toString()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.234,50 €", "1\u00A0234,50", "£1,234.50", "1’234.50", "3. März 2024"})
    void readsWindows1252LikeUtf8(String text) {
        Value value = Values.of(Value.Kind.TEXT, text.getBytes(Charset.forName("windows-1252")));
        TypeInference inference = new TypeInference(KeySpec.parse("v"), true);
        inference.add(value);
        assertThat(new Column(inference.infer()).bytes(value))
                .isEqualTo(Column.of("v", text).bytes(text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1,5    | number(decimal-comma)
            $5     | number($)
            1,50 € | number(decimal-comma,€)
            """)
    void namesTheFormatThatParsesALateValue(String late, String type) {
        assertThat(problem(() -> Column.of("v", "20").bytes(late))).contains("by=v:" + type + ",");
        assertThat(List.of("20", late)).allMatch(Column.of("v:" + type)::fits);
    }

    @Test
    void placesASpreadsheetsErrorsAmongTheWords() {
        Column column = Column.of("v", "20");
        assertThat(column.bytes("#DIV/0!")).isStrictlyBetween(column.bytes("1e99"), column.bytes("#VALUE!"));
    }

    @Test
    void infersTheUnitAndOrderOfADeclaredType() {
        assertThat(Column.of("v:number", "$5")).hasToString("v:number($)");
        assertThat(Column.of("v:time", "13/01/2029")).hasToString("v:time(day-first)");
    }

    @Test
    void aDateInTheOtherOrderIsInvalidRatherThanAmbiguous() {
        Column column = Column.of("v", "31/01/2024", "29/01/2024", "01/30/2024");
        assertThat(column).hasToString("v:time(day-first)");
        assertThat(column.fits("01/30/2024")).isFalse();
    }

    @Test
    void standardDatesCountTowardsTimeAndAgainstAJoinedUnit() {
        assertThat(Column.of("v", "2024-01-31", "2024-02-01T10:00Z", "13/02/2024", "7", "8"))
                .hasToString("v:time(day-first)");
        assertThat(Column.of("v", "12A", "7A", "2024-01-31")).hasToString("v:text");
    }

    @Test
    void readsJsonNumbersWithAPointAmongDecimalCommas() {
        Column column = Column.of("v", "7,5");
        assertThat(column.bytes(Values.of(Value.Kind.LITERAL, "1.234".getBytes(UTF_8))))
                .isEqualTo(column.bytes("1,234"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"en-US", "de-DE", "fr-FR", "de-CH", "sv-SE", "pt-BR", "en-IN"})
    void readsTheAmountsThatTheJdkWrites(String language) {
        NumberFormat format = NumberFormat.getNumberInstance(Locale.forLanguageTag(language));
        List<BigDecimal> amounts = new Random(1)
                .longs(200, -9_999_999_999L, 9_999_999_999L)
                .mapToObj(cents -> BigDecimal.valueOf(cents >> (cents & 31), 2))
                .toList();
        Column column =
                Column.of("v", true, amounts.stream().map(format::format).toList());
        Column plain = Column.of("v:number");
        for (BigDecimal amount : amounts) {
            assertThat(column.bytes(format.format(amount))).isEqualTo(plain.bytes(amount.toString()));
        }
    }

    private static String problem(ThrowingCallable call) {
        return catchThrowableOfType(ProblemException.class, call).problem().detail();
    }
}
