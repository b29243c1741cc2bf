package dev.sortie.record.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The grammar of {@code by}. */
class KeyParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a                             | a
            a , b:desc                    | a,b:desc
            a:nulls-first:desc:number     | a:number:desc:nulls-first
            a:asc:nulls-last:time         | a:time
            :desc                         | :desc
            unit price: text              | unit price:text
            'plain'.0                     | plain.0
            'a,b':desc,'c:d'              | 'a,b':desc,'c:d'
            price (net):number            | price (net):number
            """)
    void readsKeysWithModifiersInAnyOrder(String by, String canonical) {
        assertThat(KeyParser.parse(by).stream().map(KeySpec::toString).collect(Collectors.joining(",")))
                .isEqualTo(canonical);
    }

    @Test
    void splitsAPathAtDotsOutsideQuotes() {
        assertThat(KeyParser.parse("user.'a.b'.'it''s'.0").getFirst().field().path())
                .containsExactly("user", "a.b", "it's", "0");
        assertThat(KeyParser.parse("")).containsExactly(KeySpec.WHOLE_RECORD);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,",
                ",a",
                "a,,b",
                "a:",
                "a:down",
                "a:asc:desc",
                "a:text:number",
                "'a",
                "'a'b",
                "a:time(",
                "a:time(ppHmm)",
                "a:desc(x)"
            })
    void refusesWhatIsMalformed(String by) {
        assertThat(catchThrowableOfType(ProblemException.class, () -> KeyParser.parse(by))
                        .kind())
                .isEqualTo(ErrorKind.BAD_REQUEST);
    }

    @Test
    void readsBackWhatItWrites() {
        Random random = new Random(1);
        String alphabet = "ab0.,:' \t()é";
        for (int round = 0; round < 5000; round++) {
            List<String> path = Stream.generate(() -> random.ints(random.nextInt(4), 0, alphabet.length())
                            .mapToObj(at -> alphabet.substring(at, at + 1))
                            .collect(Collectors.joining()))
                    .limit(random.nextInt(4))
                    .toList();
            KeySpec key = new KeySpec(
                    new Field(path),
                    null,
                    path.isEmpty() || random.nextBoolean(),
                    random.nextBoolean(),
                    false,
                    random.nextBoolean(),
                    false);

            assertThat(KeyParser.parse(key + "," + key)).containsExactly(key, key);
        }
    }
}
