package dev.sortie.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.runtime.error.Problem;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Preambles, titles, footers, envelopes and dialects, as files really have them. In the tables, ~ is a line end and → a tab. */
class FileLayoutTest {
    private static TestEngine testEngine;

    @BeforeAll
    static void start(@TempDir Path root) throws IOException {
        testEngine = new TestEngine(root, TestEngine.settings(256 << 20, 2, 8, 4096));
    }

    @AfterAll
    static void stop() throws IOException {
        testEngine.close();
    }

    private static String text(String cell, String lineEnd) {
        return new String(cell.replace("~", lineEnd).replace("→", "\t").getBytes(UTF_8), ISO_8859_1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            by=2&format=csv        ¦ `Title,,~,,~a,n,x~p,10,1~q,9,1~`             ¦ `Title,,~,,~a,n,x~q,9,1~p,10,1~`
            by=2&format=csv        ¦ Account,7~~a,n,x~p,10,1~q,9,1~               ¦ Account,7~~a,n,x~q,9,1~p,10,1~
            by=2&format=csv        ¦ Sales, March~a;n~p;10,5~q;9,5~               ¦ Sales, March~a;n~q;9,5~p;10,5~
            by=1&format=csv        ¦ a;b;c~2,5;2,5;3,5~1,5;2,5;3,5~               ¦ a;b;c~1,5;2,5;3,5~2,5;2,5;3,5~
            by=2&format=csv        ¦ `,n~0,10~1,9~`                               ¦ `,n~1,9~0,10~`
            by=price               ¦ price~item,price~a,10~b,9~                   ¦ price~item,price~b,9~a,10~
            by=n                   ¦ # columns: a, n~a,n~p,10~q,9~                ¦ # columns: a, n~a,n~q,9~p,10~
            by=x                   ¦ # made today~# x,y~10,1~9,1~                 ¦ # made today~# x,y~9,1~10,1~
            by=x&header=true&format=text ¦ # x y~10 1~9 2~                        ¦ # x y~9 2~10 1~
            by=CHROM               ¦ ##v~#CHROM→POS~b→1~a→2~                      ¦ ##v~#CHROM→POS~a→2~b→1~
            by=1&format=csv        ¦ # north, east~a,n~q,1~p,2~                   ¦ # north, east~a,n~p,2~q,1~
            by=n                   ¦ #,n~#2,10~1,9~                               ¦ #,n~1,9~#2,10~
            by=2                   ¦ #java 10~#go 3~                              ¦ #go 3~#java 10~
            by=2                   ¦ #fff 10~red 3~#abc 5~                        ¦ red 3~#abc 5~#fff 10~
            by=n                   ¦ # note~c,n~#fff,10~red,3~                    ¦ # note~c,n~red,3~#fff,10~
            by=2&comment=          ¦ # 5~a 10~b 3~                                ¦ b 3~# 5~a 10~
            by=2                   ¦ a→3~b→1~c→2~d 0~e 10~                        ¦ d 0~b→1~c→2~a→3~e 10~
            by=# of orders         ¦ # of orders,a~10,x~9,y~                      ¦ # of orders,a~9,y~10,x~
            by=1 ¦ `    100 b→7~      9 a→5~` ¦ `      9 a→5~    100 b→7~`
            by=2 ¦ b 100→~a 9→~ ¦ a 9→~b 100→~
            by=3 ¦ x b 100→f~x a 9→g~ ¦ x a 9→g~x b 100→f~
            by=n ¦ a | n~--|---~p | 10~q | 9~ ¦ a | n~--|---~q | 9~p | 10~
            by=n ¦ a,n~p,2000~Total Recall,1990~ ¦ a,n~Total Recall,1990~p,2000~
            by=1,2                 ¦ ##v~#CHROM→POS~                              ¦ ##v~#CHROM→POS~
            by=n&comment=#         ¦ # "a~s,n~"x~# y",10~#,"b~z,9~                ¦ # "a~s,n~#,"b~z,9~"x~# y",10~
            by=n&comment=//        ¦ // a~{"n":10}~// b~{"n":9}~                  ¦ // a~// b~{"n":9}~{"n":10}~
            by=POS&comment=#       ¦ ##a~#C→POS~x→10~##b~#C→POS~y→9~              ¦ ##a~##b~#C→POS~y→9~x→10~
            by=n&header=3          ¦ Title~~a,n~p,10~q,9~                         ¦ Title~~a,n~q,9~p,10~
            by=2&header=2&format=csv ¦ Title~a,n~p,10~q,9~                        ¦ Title~a,n~q,9~p,10~
            by=n&header=1          ¦ {"version":2}~{"n":10}~{"n":9}~              ¦ {"version":2}~{"n":9}~{"n":10}~
            by=n&footer=2&limit=1  ¦ a,n~p,10~q,9~~Total,19~,~"see~me",~~         ¦ a,n~q,9~Total,19~,~"see~me",~
            by=n&footer=1          ¦ a,n~p,10~q,9~x,"open                         ¦ a,n~q,9~p,10~x,"open~
            by=n&footer=5          ¦ a,n~p,10~q,9~                                ¦ a,n~p,10~q,9~
            by=n                   ¦ sex,n~Total,10~f,4~Total,9~                  ¦ sex,n~f,4~Total,9~Total,10~
            by=2                   ¦ a 10~total 9 of failures~                    ¦ total 9 of failures~a 10~
            by=n                   ¦ a,n~p,10~\uFEFFa,n~q,9~                      ¦ a,n~q,9~p,10~
            by=word                ¦ word~zoo~word~ant~                           ¦ word~ant~word~zoo~
            by=n                   ¦ n~10~n~9~                                    ¦ n~9~10~
            by=2&delimiter=blanks  ¦ a 10→1~b 9→2~                                ¦ b 9→2~a 10→1~
            by=2                   ¦ →a 10~→b 9~                                  ¦ →b 9~→a 10~
            by=2                   ¦ a 1,200 x~b 900 y~c 1,100 z~                 ¦ b 900 y~c 1,100 z~a 1,200 x~
            by=2                   ¦ [12.5] b~[13.5] a~                           ¦ [13.5] a~[12.5] b~
            by=0-4                 ¦ town,0-4~a,10~b,9~                           ¦ town,0-4~b,9~a,10~
            by=1-2                 ¦ 2024-01-02→9:30→x~2024-01-02→10:00→y~2024-01-01→11:00→z~ ¦ 2024-01-01→11:00→z~2024-01-02→9:30→x~2024-01-02→10:00→y~
            by=n&delimiter=::      ¦ s::n~"a::b"::10~c:d::9~                      ¦ s::n~c:d::9~"a::b"::10~
            by=n&escape=backslash  ¦ s,n~"a\\\\",10~"b\\",c",9~                   ¦ s,n~"b\\",c",9~"a\\\\",10~
            by=n&escape=double     ¦ s→n~"a→1~b"→10~c→9~                          ¦ s→n~c→9~"a→1~b"→10~
            by=a.b.c               ¦ {"a":{"b.c":3}}~{"a.b":{"c":2}}~{"a.b.c":9,"a":{"b":{"c":1}}}~ ¦ {"a.b.c":9,"a":{"b":{"c":1}}}~{"a.b":{"c":2}}~{"a":{"b.c":3}}~
            format=auto            ¦ Title,~a,n~q,1~p,2~                          ¦ Title,~a,n~p,2~q,1~
            format=auto ¦ {"v":"2024-03-02T10:00:00Z"}~{"v":"2024-03-01T10:00:00Z"}~ ¦ {"v":"2024-03-01T10:00:00Z"}~{"v":"2024-03-02T10:00:00Z"}~
            by=2&format=csv&comment=# ¦ a,"n~# x"~p,10~#y~q,9~ ¦ a,"n~# x"~#y~q,9~p,10~
            format=auto            ¦ one, two~b~a~                                ¦ a~b~one, two~
            by=n&header=TRUE&format=text ¦ a n~p 10~q 9~                          ¦ a n~q 9~p 10~
            """)
    void sortsOnlyTheRecords(String query, String input, String output) throws IOException {
        for (String lineEnd : List.of("\n", "\r\n")) {
            assertThat(testEngine.sort(query, text(input, lineEnd)).text()).isEqualTo(text(output, lineEnd));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            by=n            ¦ a,n~p,10~Grand Total,10~~Source: us~   ¦ footer    ¦ 2
            by=1            ¦ 10 a~9 b~19 total~                     ¦ footer    ¦ 1
            by=n&delimiter=| ¦ a|n~p|10~q|9~(2 rows)~                ¦ footer    ¦ 1
            by=n            ¦ a;n~p;10~Summe:;10~                    ¦ footer    ¦ 1
            by=2&format=csv ¦ p,2024-01-02~q,2024-01-01~             ¦ header    ¦ false
            by=1&format=csv ¦ 2,1~3,1~                               ¦ header    ¦ false
            by=2            ¦ ##gff~a→10~###~b→9~                    ¦ comment   ¦ #
            by=2            ¦ Title~a,n~p,10~q,9~                    ¦ format    ¦ csv
            by=2            ¦ a b→10→x~c→9~                          ¦ delimiter ¦ tab
            by=2            ¦ s→n~"a"→"10"~"b"→"9"~                  ¦ format    ¦ tsv
            by=2&header=true ¦ s→n~"a~b"→10~c→9~                     ¦ format    ¦ tsv
            by=2&delimiter=, ¦ s,n~"a, b",10~c,9~                    ¦ format    ¦ csv
            by=1&format=csv ¦ `id,name,,~z,b,x,y~a,c,x,y~b,d,x,y~` ¦ header ¦ 2
            by=v ¦ #a~n,v~b,2~#x~a,1~ ¦ comment ¦ #
            by=n ¦ a,n~x,100~y,9~Subtotal,109~Total (2 items),129~Average,54~ ¦ footer ¦ 3
            by=2 ¦ #1001 100~1002 9~ ¦ comment ¦ #
            by=3 ¦ @HD→VN:1.6~r→0→10~s→0→9~ ¦ comment ¦ @
            by=2 ¦ Disk Size Used~a 10 1~b 9 1~ ¦ header ¦ true
            by=id           ¦ {"id":1,"r":{"items":[{"id":3},{"id":2}]}} ¦ root  ¦ r.items
            by=p.n          ¦ {~"features":[{"p":{"n":3}}]}          ¦ root      ¦ features
            by=n            ¦ # today~{"n":10}~{"n":9}~              ¦ comment   ¦ #
            by=n            ¦ s→n~"a→1~b"→10~c→9→~                   ¦ quote     ¦ none
            by=n            ¦ s,n~"5\\"",10~b,9~                     ¦ escape    ¦ backslash
            """)
    void rejectsWithAFixThatWorks(String query, String input, String parameter, String value) throws IOException {
        Problem problem = testEngine.refusal(query, text(input, "\n"));
        assertThat(problem.detail()).contains(parameter + "=" + value);
        assertThat(problem.fixes().getFirst()).isEqualTo(Map.of(parameter, value));
        assertThat(testEngine
                        .sort(query + "&" + parameter + "=" + value, text(input, "\n"))
                        .text())
                .isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            d     ¦ {"x":{"d":[1]},"s":"]\\"","d":[{"n":3},{"n":1}]}~{"\\u0064":[{"n":2}]} ¦ {"n":1}~{"n":2}~{"n":3}~
            1.d   ¦ [{"d":[{"n":0}]},{"d":[{"n":2},{"n":1}]}]                           ¦ {"n":1}~{"n":2}~
            d     ¦ {"d":[]}                                                           ¦ ``
            """)
    void findsTheRootInEachDocument(String root, String input, String output) throws IOException {
        assertThat(testEngine.sort("by=n&root=" + root, text(input, "\n")).text())
                .isEqualTo(text(output, "\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            {"d":[{"n":1}],~"next":"ab    ¦ 2 ¦ ends before
            {"d":[{"n":1}]}~{"error":1}   ¦ 2 ¦ no array at "d"
            {"d":{"n":1}}                 ¦ 1 ¦ no array at "d"
            {~"d":[{"n":1},~{"n":x}]}     ¦ 3 ¦ not one JSON value
            """)
    void refusesADamagedEnvelope(String input, long line, String words) {
        Problem problem = testEngine.refusal("by=n&root=d", text(input, "\n"));
        assertThat(problem.detail()).contains(words);
        assertThat(problem.line()).isEqualTo(line);
    }

    private static String rows(int from, int to, int step) {
        return IntStream.iterate(from, number -> number != to, number -> number + step)
                .mapToObj(number -> "\"r\n" + number + "\"," + number + "\n")
                .collect(Collectors.joining());
    }

    @Test
    void findsWhatLiesBeyondTheSample() throws IOException {
        String input = "a,n\n" + rows(200_000, 100_000, -1) + "a,n\n" + rows(100_000, 0, -1);
        String sorted = rows(1, 200_001, 1);
        TestEngine.assertSame(
                testEngine.sort("by=n&footer=1", input + "Total,7").text(), "a,n\n" + sorted + "Total,7\n", "a footer");
        TestEngine.assertSame(
                testEngine.sort("by=n&comment=#", input + "# x").text(), "a,n\n# x\n" + sorted, "a comment");
        assertThat(testEngine.refusal("by=n", input + "Total,7\n\n").detail()).contains("footer=1");
        assertThat(testEngine.refusal("by=n", "# top\n" + input + "# x\n").line())
                .isEqualTo(400_004);
    }

    @Test
    void findsAHeaderFarDownOrVeryWide() throws IOException {
        for (String above : List.of("a note\n".repeat(5000), "##contig=<ID=chr1,length=1000>\n".repeat(50_000))) {
            TestEngine.assertSame(
                    testEngine.sort("by=n", above + "a,n\np,10\nq,9\n").text(), above + "a,n\nq,9\np,10\n", "far down");
        }
        String header = IntStream.rangeClosed(1, 100_000)
                .mapToObj(each -> "measurement_" + each)
                .collect(Collectors.joining(",", "", "\n"));
        String cells = "0,".repeat(99_999);
        TestEngine.assertSame(
                testEngine
                        .sort("by=measurement_100000", header + cells + "10\n" + cells + "9\n")
                        .text(),
                header + cells + "9\n" + cells + "10\n",
                "very wide");
    }

    @Test
    void refusesCommentsAndFootersPastTheirLimits() {
        assertThat(testEngine
                        .refusal("comment=#", "a\n" + "# 345678\n".repeat(120_000))
                        .limit())
                .isEqualTo(1 << 20);
        assertThat(testEngine.refusal("footer=1", "a\n" + "b".repeat(70_000)).limit())
                .isEqualTo(64 << 10);
        assertThat(testEngine
                        .refusal("by=1", "# 345678\n".repeat(500_000) + "a\n")
                        .detail())
                .contains("comment=#");
    }

    @Test
    @Timeout(60)
    void infersALayoutFromSamplesOfExtremeShapes() throws IOException {
        assertThat(testEngine.sort("by=1", "1" + " ".repeat(1_000_000) + "x\n").text())
                .hasSize(1_000_003);
        String wideAboveLong = "a,".repeat(99_999) + "a\n" + "x\n".repeat(400_000);
        assertThat(testEngine.refusal("by=missing", wideAboveLong).detail()).contains("missing");
        String deep =
                ("{\"" + "k".repeat(49_000) + "\":").repeat(10) + "[" + "0,".repeat(250_000) + "0]" + "}".repeat(10);
        assertThat(testEngine.refusal("by=n", deep).detail()).contains("No record has");
    }

    @Test
    void readsADeclaredCharset() throws IOException {
        Charset windows = Charset.forName("windows-1252");
        String input = new String("Größe§n\nZ§1\nÄ§2\nb§3\n".getBytes(windows), ISO_8859_1);
        assertThat(testEngine
                        .sort("by=Größe:text(de)&delimiter=§&charset=windows-1252", input)
                        .text())
                .isEqualTo("Größe§n\nÄ§2\nb§3\nZ§1\n");
        String wide = new String("n\n10\n9\n".getBytes(Charset.forName("UTF-16LE")), ISO_8859_1);
        assertThat(testEngine.refusal("by=n", wide).fixes()).containsExactly(Map.of("charset", "utf-16le"));
        assertThat(testEngine.sort("by=n&charset=utf-16le", wide).text()).isEqualTo("n\n9\n10\n");
    }

    @Test
    void refusesBinaryButPassesAFewNulBytes() throws IOException {
        byte[] noise = new byte[4096];
        new Random(1).nextBytes(noise);
        assertThat(testEngine.refusal("by=:text", new String(noise, ISO_8859_1)).detail())
                .contains("binary");
        String zeros = "\0".repeat(4096);
        assertThat(testEngine.sort("by=:text", "b\n" + zeros + "c\na\n").text()).isEqualTo(zeros + "c\na\nb\n");
    }
}
