package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jar, installed outside the checkout and called from a shell. */
@Tag("slow")
class CommandLineIT {
    private static final Path CHECKOUT = Path.of("").toAbsolutePath();
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^    \\$ (sortie .*)\n((?:    [^$].*\n)*)");

    @TempDir
    static Path shared;

    private static Path prefix;

    @TempDir
    Path directory;

    /** The text is standard output and standard error together. */
    private record Outcome(int exit, String text) {}

    @BeforeAll
    static void install() throws Exception {
        prefix = shared.resolve("my tools");
        Outcome installed = shell(shared, prefix, "java -jar \"$CHECKOUT/target/sortie.jar\" install 'my tools'");
        assertThat(installed.exit).as(installed.text).isZero();
        Files.write(
                shared.resolve("large.txt"),
                new Random(1).longs(1_500_000).mapToObj(n -> "x" + n).toList());
    }

    @Test
    void readmeExamplesWorkAsWritten() throws Exception {
        runExamples(CHECKOUT, prefix);
    }

    @Test
    @EnabledIfSystemProperty(named = "clone", matches = "true")
    void readmeExamplesWorkFromAClone() throws Exception {
        String install = Files.readAllLines(CHECKOUT.resolve("README.md")).stream()
                .filter(line -> line.endsWith("sortie.jar install"))
                .findFirst()
                .orElseThrow();
        // Java finds Maven's repository through the user's account, so changing HOME moves only the installation.
        Outcome installed = run("git clone -q \"file://$CHECKOUT\" clone && export HOME=$PWD && cd clone &&" + install
                + " && rm -r target");
        assertThat(installed.exit).as(installed.text).isZero();
        runExamples(directory.resolve("clone"), directory.resolve(".local"));
    }

    private static void runExamples(Path checkout, Path installed) throws Exception {
        List<MatchResult> examples = EXAMPLE.matcher(Files.readString(checkout.resolve("README.md")))
                .results()
                .toList();
        assertThat(examples).hasSizeGreaterThanOrEqualTo(3);
        for (MatchResult example : examples) {
            assertThat(shell(checkout, installed, example.group(1)).text)
                    .as(example.group(1))
                    .isEqualTo(example.group(2).stripTrailing().stripIndent() + "\n");
        }
    }

    @Test
    void aFileAndStandardInputGiveTheSameResult() throws Exception {
        write("a.csv", "a,b,30\nc,d,4\ne,f,12\n");
        for (String input : List.of("a.csv", "< a.csv")) {
            expect("sortie sort -t, --by 3:number " + input, 0, "c,d,4\ne,f,12\na,b,30\n");
        }
        write("b.csv", "k,v\n2,a\n1,b\n");
        expect("sortie sort b.csv -b k -o b.csv.gz && sortie sort b.csv.gz -b v", 0, "k,v\n2,a\n1,b\n");
        expect("sortie sort b.csv", 0, "k,v\n1,b\n2,a\n");
        expectFailure("sortie sort b.csv -t, --by 1", 3, "b.csv:1: This line has");
    }

    @Test
    void refusesAnOutputWhoseNameWouldMislead() throws Exception {
        write("a.json", "[{\"k\":2},{\"k\":1}]");
        write("a.csv", "k,v\n2,a\n1,b\n");
        expectFailure("sortie sort a.json -b k -o .", 2, ".: This is a directory");
        for (String name : List.of("x.csv", "x.CSV.gz", "a.json", "x.parquet", "x.ndjson.xz", "x.zip")) {
            expectFailure("sortie sort a.json -b k -o " + name, 2, name + ": ");
        }
        expectFailure("sortie sort a.csv -b k -o x.tsv", 2, "x.tsv: The result is csv");
        expectFailure("sortie sort a.csv -b k -o x.gz --compress zstd", 2, "x.gz: The name says gzip");
        expectFailure("sortie sort -o a.csv < a.csv", 2, "a.csv: The input is read as lines");
        expect("ls -A", 0, "a.csv\na.json\n");
        expect("sortie sort a.json -b k -o x.jsonl && sortie sort x.jsonl -b k -o x.json <&-", 0, "");
    }

    @Test
    void takesTheShortOptionsOfGnuSort() throws Exception {
        write("a", "a 10\nb 9\nb 9\n");
        expectFailure("sortie sort -uc a", 1, "a:3: This record repeats");
        expect("sortie sort -rsu a", 0, "b 9\na 10\n");
        expect("sortie sort -r -b 2:desc,1 a", 0, "b 9\nb 9\na 10\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n               | :number
            -rh              | 1:size:desc
            -V               | :natural
            -f               | :ignore-case
            -k2,2nr -k 1,1   | 2:number:desc,1:text
            -k2              | 2-999:text
            -rnk3 -k2,4f     | 3:number:desc,2-4:text:ignore-case
            """)
    void answersTheOrdersOfGnuSortWithTheirKeys(String options, String by) throws Exception {
        expectFailure("sortie sort " + options, 2, "Use --by " + by + " in place of");
    }

    @Test
    void onlyDisorderExitsWithOne() throws Exception {
        expect("ulimit -v 1000000; sortie sort \"$LARGE\" -T . | sortie sort -c", 0, "");
        String rows = "printf 'a 2\\nb 1\\na 3\\n' | ";
        expect("ulimit -v 1000000; " + rows + "sortie sort --by 2 --unique=1", 0, "b 1\na 2\n");
        expect("ulimit -v 1000000; printf 'a\\na\\nb\\n' | sortie sort -m -u", 0, "a\nb\n");
        assertThat(run("ulimit -v 150000; sortie sort -c").exit).isEqualTo(4);
        assertThat(run("JAVA_TOOL_OPTIONS=-Xnonsense sortie sort -c").exit).isEqualTo(4);
        expectFailure("ulimit -v 2000000; sortie sort \"$LARGE\" -S 8G", 4, "Out of memory");
    }

    /** The input stays open, so the output pipe closes only if the JVM exits. */
    @Test
    void theJvmEndsWhenItsLauncherIsKilled() throws Exception {
        expect("""
                python3 - <<'END'
                import os, subprocess
                sort = subprocess.Popen("sortie sort -o out".split(), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
                sort.stdin.write(open(os.environ["LARGE"], "rb").read())
                sort.kill()
                print(sort.stdout.read(), os.listdir())
                END
                """, 0, "b'' []\n");
    }

    @Test
    void severalFilesMakeOneResult() throws Exception {
        write("crlf.csv", "k,v\r\n10,a\r\n2,b");
        write("lf.csv", "k,v\n2,c\n");
        write("other.csv", "k,w\n2,c\n");
        write("bad.csv", "k,v\n2,c\nx,d\n");
        write("empty.csv", "");
        write("header.csv", "k,v\n");
        expect("sortie sort empty.csv header.csv -b k", 0, "k,v\n");
        assertThat(run("sortie sort empty.csv header.csv crlf.csv empty.csv lf.csv -b k")
                        .text
                        .lines())
                .containsExactly("k,v", "2,b", "2,c", "10,a");
        expect("sortie sort - lf.csv -b k", 0, "k,v\n2,c\n");
        expectFailure("sortie sort lf.csv other.csv -b k", 3, "other.csv:");
        expectFailure("sortie sort crlf.csv bad.csv -b k:number", 3, "bad.csv:3: ");
    }

    /** All keys are equal, so the result shows which files were read, and in what order. */
    @Test
    void findsTheFilesOfDirectoriesAndPatterns() throws Exception {
        expect("""
                mkdir -p d/sub d/_tmp far 's*/e' st/e; ln -s ../far d/link
                for f in d/b.txt d/a.txt d/sub/c.txt d/sub/c.log d/_SUCCESS d/.h d/_tmp/x far/f.txt 's*/e/1' st/e/2 \
                    'x*' xy -; do echo "k $f" > "./$f"; done
                show() { sortie sort -b 1 "$@" | cut -c3- | xargs; }
                show d; show 'd/*.txt' xy; show "$PWD/d/sub/../**/*.txt"; show --unique 'd/s*/'
                show 'x*'; show 's*/*/*'; show -- '-*'; cd 's*'; show .
                """, 0, """
                d/a.txt d/b.txt far/f.txt d/sub/c.log d/sub/c.txt
                d/a.txt d/b.txt xy
                d/a.txt d/b.txt far/f.txt d/sub/c.txt
                d/sub/c.log
                x*
                s*/e/1 st/e/2
                -
                s*/e/1
                """);
        expectFailure("sortie sort 'd/../d/s*/*' -b 2:number", 3, "d/../d/sub/c.log:1: ");
        expectFailure("sortie sort 'd/*.csv'", 4, "d/*.csv: No file matches");
        expectFailure("sortie sort ''", 2, "The name of an input is empty");
        expectFailure("sortie sort xy -o gs://bucket/", 2, "The only kind of URL");
    }

    @Test
    void writesADirectoryOnlyIfItIsFreeAndTheSortSucceeds() throws Exception {
        write("a.csv", "k\nb\na\n");
        expectFailure("sortie sort a.csv -b k:number -o new/out/", 3, "a.csv:2: ");
        expectFailure("sortie sort a.csv -b k --split-by k:day -o new/out/", 3, "a.csv: --split-by k:day needs");
        expectFailure("seq 20001 | sortie sort --split-records 1 -o new/", 3, "new/: The output would have more");
        expectFailure("sortie sort a.csv --split-size 1MB -o new", 2, "--split-size, --split-records and");
        expectFailure("sortie sort a.csv --split-size x -o new/", 2, "--split-size \"x\" is not");
        expect("ls -A; mkdir real; ln -s real link", 0, "a.csv\n");
        expect(
                "sortie sort a.csv -b k --split-records 1 -o link/; ls -A real | LC_ALL=C sort; cat real/p*",
                0,
                "_manifest.json\npart-00000.csv\npart-00001.csv\nk\na\nk\nb\n");
        // The input never ends, so the refusal comes before it is read.
        expectFailure("yes 2>&- | sortie sort -o real/", 4, "real/: This output is in use");
    }

    @Test
    void aPlainSortLoadsNoLibraryOfStoresOrServers() throws Exception {
        expect("""
                echo a > a; java -Xlog:class+load:file=loaded -jar "$CHECKOUT/target/sortie.jar" sort a a -o b
                grep -c ' dev.sortie.cli.LocalSort ' loaded
                ! grep -E ' (software.amazon|tools.jackson|ch.qos|dev.sortie.io.(s3|volume))[.]' loaded
                """, 0, "1\n");
    }

    /** More than 2^15 files. The large one forces a merge, which must break ties by input position. */
    @Test
    void equalKeysKeepTheOrderOfAnyNumberOfFiles() throws Exception {
        write("early", "k early\n");
        write("x", "x\n");
        write("late", "k late\n");
        expect(
                "sortie sort early \"$LARGE\" $(yes x | head -n 32766) late -b 1 -S 16M -T . --threads 1 | head -n 2",
                0,
                "k early\nk late\n");
    }

    @Test
    void moreFilesThanAJobHasPartsAreRefusedBeforeAnyCall() throws Exception {
        write("a", "k\n");
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            expectFailure(
                    "timeout 30 sortie sort $(yes a | head -n 10001) --server http://127.0.0.1:"
                            + silent.getLocalPort(),
                    2,
                    "--server takes at most 10000 files");
        }
    }

    @Test
    void outputIsReplacedOnlyOnSuccess() throws Exception {
        write("a.csv", "k\nb\na\n");
        expectFailure("chmod 640 a.csv; ln -s a.csv link; sortie sort a.csv -b k:number -o a.csv", 3, "a.csv:2: ");
        expect("cat a.csv; ls -A", 0, "k\nb\na\na.csv\nlink\n");
        expect(
                "sortie sort a.csv -b k -o link; cat a.csv; stat -c %a a.csv; readlink link",
                0, "k\na\nb\n640\na.csv\n");
        expect("ln -s new ahead; sortie sort a.csv -b k -o ahead; cat new", 0, "k\na\nb\n");
        expectFailure("ln -s loop loop; sortie sort a.csv -b k -o loop", 4, "loop: ");
    }

    @Test
    void spillsAndLeavesNothingWhenThePipeCloses() throws Exception {
        expectFailure("sortie sort \"$LARGE\" -S 16M -T missing", 4, "A temporary file failed");
        expect("sortie sort \"$LARGE\" -S 16M -T . | cmp - <(LC_ALL=C sort \"$LARGE\")", 0, "");
        expect("sortie sort \"$LARGE\" -S 16M -T . | head -c 1; ls -A", 0, "x");
        expect("set -o pipefail; seq 100000 | sortie sort | head -c 1", 141, "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "new/out/"})
    void interruptLeavesNothing(String output) throws Exception {
        expect("""
                python3 - <<'END'
                import os, signal, subprocess
                sort = subprocess.Popen("sortie sort -S 16M -T . -o OUTPUT".split(), stdin=subprocess.PIPE,
                                        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
                sort.stdin.write(open(os.environ["LARGE"], "rb").read())
                print([name[:8] for name in os.listdir() if name.startswith(".sortie-")])
                sort.send_signal(signal.SIGINT)
                print(sort.wait(), os.listdir())
                END
                """.replace("OUTPUT", output), 0, "['.sortie-']\n130 []\n");
    }

    @Test
    void checkNamesTheFirstLineOutOfOrder() throws Exception {
        write("a.csv", "k\n2\n10\n10\n");
        expect("sortie sort -c a.csv -b k", 0, "");
        expectFailure("sortie sort -c -u a.csv -b k", 1, "a.csv:4: This record repeats");
        expectFailure("sortie sort -c a.csv -b k:text", 1, "a.csv:3: This record belongs before");
    }

    @Test
    void failuresHaveTheirExitCodes() throws Exception {
        expectFailure("sortie sort --nonsense", 2, "Unknown option");
        expectFailure("sortie sort --limit x", 2, "");
        expectFailure("sortie sort missing", 4, "missing: No such file");
        expectFailure("echo a | sortie sort > /dev/full", 4, "standard output: ");
    }

    /** The input stays open until the bar shows on a terminal. By then the earlier sort would have shown a bar too. */
    @Test
    void progressShowsOnlyOnATerminal() throws Exception {
        expect("""
                python3 - <<'END'
                import os, pty
                from subprocess import PIPE, Popen
                screen, terminal = pty.openpty()
                piped = Popen(["sortie", "sort"], stdin=PIPE, stdout=PIPE, stderr=PIPE)
                shown = Popen(["sortie", "sort"], stdin=PIPE, stdout=PIPE, stderr=terminal)
                os.close(terminal)
                seen = b""
                while seen.count(b"reading") < 3:
                    seen += os.read(screen, 100)
                print(shown.communicate(b"b\\na\\n")[0], *piped.communicate(b"b\\na\\n"))
                END
                """, 0, "b'a\\nb\\n' b'a\\nb\\n' b''\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"C", "C.UTF-8"})
    void namesNeedNotBeAscii(String locale) throws Exception {
        expect(
                "printf 'größe\\n2\\n1\\n' > ü.csv; LC_ALL=" + locale
                        + " sortie sort ü.csv -b größe -o é.csv; cat é.csv",
                0,
                "größe\n1\n2\n");
    }

    @Test
    void completionOffersOptions() throws Exception {
        expect("""
                source <(sortie completion)
                COMP_WORDS=(sortie sort --uni) COMP_CWORD=2 COMP_LINE='sortie sort --uni'
                _complete_sortie 2> /dev/null
                echo $COMPREPLY
                """, 0, "--unique\n");
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(directory.resolve(name), text);
    }

    private void expect(String script, int exit, String text) throws Exception {
        assertThat(run(script)).as(script).isEqualTo(new Outcome(exit, text));
    }

    private void expectFailure(String script, int exit, String start) throws Exception {
        Outcome outcome = run(script);
        assertThat(outcome.text).as(script).startsWith("sortie: " + start).hasLineCount(1);
        assertThat(outcome.exit).as(script).isEqualTo(exit);
    }

    private Outcome run(String script) throws Exception {
        return shell(directory, prefix, script);
    }

    /** The script is passed in a file, so that its bytes do not depend on this JVM's locale. */
    private static Outcome shell(Path where, Path installed, String script) throws Exception {
        Path file = Files.writeString(shared.resolve("script"), script);
        Path said = shared.resolve("said");
        ProcessBuilder builder = new ProcessBuilder("bash", file.toString())
                .directory(where.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(said.toFile());
        Map<String, String> environment = builder.environment();
        environment.put(
                "PATH",
                installed.resolve("bin") + ":" + Path.of(System.getProperty("java.home"), "bin") + ":"
                        + System.getenv("PATH"));
        environment.remove("SORTIE_SERVER");
        environment.put("CHECKOUT", CHECKOUT.toString());
        environment.put("LARGE", shared.resolve("large.txt").toString());
        Process process = builder.start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).as(script).isTrue();
            return new Outcome(process.exitValue(), Files.readString(said));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
