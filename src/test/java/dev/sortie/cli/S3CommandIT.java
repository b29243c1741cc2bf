package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.cli.Commands.Outcome;
import dev.sortie.testing.S3Proxy;
import dev.sortie.testing.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code sortie sort} with S3 addresses, against an S3 server on loopback. */
@Tag("slow")
class S3CommandIT {
    private static final String ROOT = "s3://" + S3Proxy.BUCKET + "/cli/";
    private static final Outcome SILENT = new Outcome(0, "", "");

    private final S3Proxy s3 = S3Proxy.shared();
    private Commands sortie;

    @BeforeEach
    void configure(@TempDir Path home) {
        sortie = new Commands(home, s3.environment());
    }

    /** The input exceeds the memory and the transfer buffer, and a local file lies between the objects. */
    @Test
    void sortsObjectsAndFilesIntoADirectory() throws Exception {
        Random random = new Random(1);
        List<String> lines = new ArrayList<>();
        for (String name : List.of("a/1", "a/sub/2", "local", "b*")) {
            List<String> own = random.ints(name.equals("a/1") ? 70_000 : 500, 0, 1000)
                    .mapToObj(n -> "%d %s %s\n".formatted(n, Long.toHexString(random.nextLong()), "x".repeat(150)))
                    .toList();
            lines.addAll(own);
            if (name.equals("local")) {
                Files.writeString(sortie.home().resolve(name), String.join("", own));
            } else {
                s3.put("cli/in/" + name, String.join("", own));
            }
        }
        s3.put("cli/in/a/empty", "");
        s3.put("cli/in/bb", "0 is not read\n");
        lines.sort(Comparator.comparingInt(line -> Integer.parseInt(line.substring(0, line.indexOf(' ')))));

        String sort = "sort %sin/a/** local %<sin/b* --by 1 -S 16M --split-size 7MB -o %<ssorted/".formatted(ROOT);
        assertThat(sortie.run(sort)).isEqualTo(SILENT);
        assertThat(s3.keys("cli/sorted/"))
                .containsExactly("cli/sorted/_manifest.json", "cli/sorted/part-00000.txt", "cli/sorted/part-00001.txt");
        String result = s3.text("cli/sorted/part-00000.txt") + s3.text("cli/sorted/part-00001.txt");
        assertThat(result.getBytes(UTF_8)).isEqualTo(String.join("", lines).getBytes(UTF_8));
        assertThat(s3.uploads("cli/sorted/")).isEmpty();

        Outcome check = sortie.run("sort -c --by 1 -S 16M %sin/a/1 %<ssorted/".formatted(ROOT));
        assertThat(check.error()).startsWith("sortie: " + ROOT + "in/a/1:").hasLineCount(1);
        assertThat(check.code()).isEqualTo(1);
    }

    /** The endpoint comes from a profile, and works only in path style. */
    @Test
    void writesAnObjectButNeverReplacesOne() throws Exception {
        Files.writeString(sortie.home().resolve("a"), "b\na\n");
        Files.writeString(
                sortie.home().resolve("aws-config"), """
                [profile own]
                endpoint_url = http://localhost:%d
                """.formatted(s3.endpoint().getPort()));
        Map<String, String> variables = new HashMap<>(s3.environment());
        variables.remove("AWS_ENDPOINT_URL");
        Commands withProfile = new Commands(sortie.home(), variables).with("AWS_PROFILE", "own");
        assertThat(withProfile.run("sort a -o " + ROOT + "one")).isEqualTo(SILENT);
        Outcome again = sortie.run("sort a -r -o " + ROOT + "one");
        assertThat(again.error()).startsWith("sortie: " + ROOT + "one: This output is in use");
        assertThat(again.code()).isEqualTo(4);
        assertThat(s3.text("cli/one")).isEqualTo("a\nb\n");
    }

    @Test
    void uploadsObjectsToAServer() throws Exception {
        s3.put("cli/parts/1.csv", "n\n10\n2\n");
        s3.put("cli/parts/2.csv", "n\n3\n");
        assertThat(sortie.run("sort " + ROOT + "parts/ --by n --server "
                        + Service.shared().uri("")))
                .isEqualTo(new Outcome(0, "n\n2\n3\n10\n", ""));
    }

    /** There are so many files that the signal comes while they are being written. */
    @Test
    void aSignalLeavesOnlyTheUploadsOfOthers() throws Exception {
        Files.write(
                sortie.home().resolve("a"),
                IntStream.range(0, 20_000).mapToObj(String::valueOf).toList());
        s3.beginUpload("cli/stopped/part-77777.txt");
        Process sort = sortie.start("sort a --split-records 1 -o " + ROOT + "stopped/");
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> s3.uploads("cli/stopped/").size() > 3);
        } finally {
            sort.toHandle().destroy();
        }
        assertThat(sortie.outcome(sort)).isEqualTo(new Outcome(143, "", ""));
        assertThat(s3.uploads("cli/stopped/")).containsExactly("cli/stopped/part-77777.txt");
        assertThat(s3.keys("cli/stopped/")).isEmpty();
    }
}
