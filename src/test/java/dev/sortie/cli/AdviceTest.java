package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A problem's advice can be pasted into a shell. */
class AdviceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Add footer=1, or footer=0.                  | Add --footer 1, or --footer 0.
            Add format=csv (with header=false).         | Add --format csv (with --header=false).
            Give format=ndjson&invalid=last.            | Give --format ndjson --invalid last.
            Give by=a.b:time(d MMM yy) or by=:text.     | Give --by 'a.b:time(d MMM yy)' or --by :text.
            Add comment=# (in a URL, comment=%23) to it | Add --comment '#' to it
            Add comment=-- or an empty comment= to it   | Add --comment=-- or an empty --comment '' to it
            split-by=ts:day needs times with a year.    | --split-by ts:day needs times with a year.
            limit="x y" is not a number.                | --limit "x y" is not a number.
            "a format=csv" is no number. Add by=v:text. | "a format=csv" is no number. Add --by v:text.
            """)
    void rewritesParametersAsOptions(String detail, String rewritten) {
        assertThat(Advice.asOptions(detail, List.of())).isEqualTo(rewritten);
    }

    @Test
    void aFixTellsWhereItsValueEnds() {
        assertThat(Advice.asOptions("Give by=unit price:text, or not.", List.of(Map.of("by", "unit price:text"))))
                .isEqualTo("Give --by 'unit price:text', or not.");
    }
}
