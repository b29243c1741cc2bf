package dev.sortie.record.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.record.inference.Column;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The key types that are never inferred, such as natural, semver, ip, size and collated text. */
class KeyTypesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ignore-case          | @ < _ < a = A < B < k = K < STRASSE = Straße < Z < É = é < ΣΑΣ = σας
            text(de)             | apfel < Apfel < Ofen < Öl < Zelt
            text(sv):ignore-case | apfel = Apfel < Ofen < Zelt < Öl
            natural              | R9 < r < r0 < r2 = r02 < r2a < r10 < r99999999999999999999 < ra
            natural:ignore-case  | r2 = R02 < R9 < r10
            semver               | 1.0.0-2 < 1.0.0-11 < 1.0.0-a < 1.0.0-a.1 < 1.0.0-a.b < 1.0.0-a-b < 1.0.0 = v1.0.0+7 < 1.10.0
            ip                   | 9.0.0.1 < 10.0.0.0/8 < 10.0.0.0 = 10.0.0.0/32 < ::1 < ::ffff:1.2.3.4 < 1::a < 1::10
            size                 | 0 < 12 < 1024B = 1k < 900K < 1.5M = 1536 KiB < 2GiB
            """)
    void ordersValues(String type, String chain) {
        String[] words = chain.split(" (?=[<=] )|(?<= [<=]) ");
        for (String direction : List.of(":asc", ":desc")) {
            Column column = Column.of("v:" + type + direction, words[0]);
            for (int at = 1; at < words.length; at += 2) {
                int expected = words[at].equals("=") ? 0 : direction.equals(":asc") ? -1 : 1;
                assertThat(Integer.signum(column.bytes(words[at - 1]).compareTo(column.bytes(words[at + 1]))))
                        .as("%s and %s", words[at - 1], words[at + 1])
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "semver,1.2",
        "semver,1.2.3-a..b",
        "ip,1.2.3",
        "ip,1.2.3.256",
        "ip,1.2.3.4/33",
        "ip,localhost",
        "size,5X"
    })
    void rejectsAnInvalidValue(String type, String value) {
        assertThat(Column.of("v:" + type).fits(value)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "number,' 30 ',true",
        "number,inf,false",
        "number,NA,false",
        "number,amount,false",
        "time,2024-01-31,true",
        "ip,10.0.0.1,true",
        "size,2G,true",
        "semver,1.2.3,true",
        "text,30,false",
        "natural,30,false",
        "text(de),30,false"
    })
    void tellsAValueOfItsTypeFromAColumnName(String type, String cell, boolean isValue) {
        assertThat(Column.of("v:" + type).key().reads(Column.cell(cell))).isEqualTo(isValue);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "natural", "text(de)"})
    void keepsBytesThatAreNotUtf8Apart(String type) {
        Column column = Column.of("v:" + type + ":ignore-case");
        assertThat(Stream.of("café", "cafè", "cafÉ").map(text -> column.bytes(latin1(text))))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "text:ignore-case", "natural", "text(de)"})
    void readsAValueAlikeWhereverItStandsInItsBlock(String type) {
        Column column = Column.of("v:" + type);
        Value amid = new Value();
        amid.set(Value.Kind.TEXT, "an earlier record,café,more".getBytes(ISO_8859_1), 18, 22);
        assertThat(column.bytes(amid)).isEqualTo(column.bytes(latin1("café")));
    }

    @Test
    void foldsAroundBytesThatAreNotUtf8AndInWordsAmongNumbers() {
        Column text = Column.of("v:text:ignore-case");
        assertThat(text.bytes(latin1("CAFéS"))).isEqualTo(text.bytes(latin1("cafés")));
        Column numbers = Column.of("v:ignore-case", "1");
        assertThat(numbers.bytes("Pending")).isEqualTo(numbers.bytes("pending"));
    }

    private static Value latin1(String text) {
        return Values.of(Value.Kind.TEXT, text.getBytes(ISO_8859_1));
    }
}
