package dev.sortie.io.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @ParameterizedTest
    @CsvSource({
        "raw/*.csv, raw/a.csv raw/b.c.csv, raw/a.csv.gz raw/x/a.csv raw/.csv raw/_a.csv rawer/a.csv raw/a.csv/",
        "raw/, raw/a raw/x/y/a, raw/_SUCCESS raw/.x/a raw/x/_y/a raw raw/x/",
        "'', a x/a, _a .x/a",
        "**/*.csv, a.csv x/y/a.csv, x/a.tsv _x/a.csv",
        "raw/**.csv, raw/a.csv raw/x/a.csv, a.csv raw/a.tsv",
        "a/**/b/**/c, a/b/c a/x/b/b/y/c, a/c a/b a/b/c/d",
        "*/2031-*/, x/2031-03/a x/2031-/y/a, x/2031-03 x/2032-03/a 2031-03/a",
        "_raw/*, _raw/a, _raw/_a",
        "out/, out/_id=7/a, out/_id/a out/.id=7/a",
        "*/_*, x/_a, x/a x/.a _x/_a",
        "a*a, aa aba, a ab",
        "*ab*ab, abab xabyab, ab aab",
        "a?[b].(c)*, a?[b].(c) a?[b].(c)d, axb.c"
    })
    void matches(String pattern, String matched, String others) {
        Glob glob = new Glob(pattern);
        assertThat(others.split(" ")).noneMatch(glob::matches);
        assertThat(matched.split(" ")).allMatch(glob::matches).allMatch(path -> path.startsWith(glob.prefix()));
    }

    @Test
    void tellsWhereToLook() {
        Glob glob = new Glob("raw/20*/x/*.csv");
        assertThat(glob.prefix()).isEqualTo("raw/20");
        assertThat(glob.directory()).isEqualTo("raw/");
        assertThat(glob.isRecursive()).isTrue();
        assertThat(new Glob("raw/*.csv").isRecursive()).isFalse();
        assertThat(List.of("raw/2031/", "raw/2031/x/")).allMatch(glob::mayMatchBelow);
        assertThat(List.of("raw/1999/", "raw/2031/y/", "raw/2031/x/a.csv/")).noneMatch(glob::mayMatchBelow);
    }

    @Test
    void refusesTwoStarsWithinASegment() {
        assertThatThrownBy(() -> new Glob("raw/a**/b")).hasMessage("INVALID_PARAMETER");
    }

    @Test
    void agreesWithARegularExpression() {
        Random random = new Random(1);
        int matches = 0;
        for (int round = 0; round < 3000; round++) {
            String pattern = join(random, List.of("a", "*", "**", "a*", "*b", "*a*b")) + "/*";
            String path = join(random, List.of("a", "b", "ab", "ba", "aab"));
            Glob glob = new Glob(pattern);
            boolean expected = path.matches(
                    pattern.replace("**/", "#").replace("*", "[^/]*").replace("#", "([^/]+/)*"));
            assertThat(glob.matches(path)).as("%s on %s", pattern, path).isEqualTo(expected);
            for (int slash = path.indexOf('/', glob.directory().length());
                    expected && slash >= 0;
                    slash = path.indexOf('/', slash + 1)) {
                assertThat(glob.mayMatchBelow(path.substring(0, slash + 1))).isTrue();
            }
            matches += expected ? 1 : 0;
        }
        assertThat(matches).isGreaterThan(100);
    }

    private static String join(Random random, List<String> segments) {
        return random.ints(1 + random.nextInt(4), 0, segments.size())
                .mapToObj(segments::get)
                .collect(Collectors.joining("/"));
    }

    /** A backtracking matcher would not finish this. */
    @Test
    void takesNoExponentialTime() {
        assertThat(new Glob("**/".repeat(100) + "*a".repeat(100) + "b").matches("a/".repeat(200) + "a".repeat(250)))
                .isFalse();
    }
}
