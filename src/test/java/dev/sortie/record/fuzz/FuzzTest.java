package dev.sortie.record.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

/**
 * Runs Jazzer on the {@link Targets}, in a process of its own, because it instruments classes as they load and ends by
 * exiting. It makes a fixed number of mutations from a fixed seed, unless {@code fuzz.seconds} is set.
 */
class FuzzTest {
    private static final Integer SECONDS = Integer.getInteger("fuzz.seconds");
    private static final int RUNS = 2000;
    private static final String GUIDING_CODE =
            "dev.sortie.record.codec.**:dev.sortie.record.format.**:dev.sortie.record.reader.**:dev.sortie.record.inference.**:dev.sortie.record.key.**:dev.sortie.record.value.**";

    /** Jazzer's sanitizers for injection into APIs that sorting never calls. They are slow to set up. */
    private static final String SANITIZERS = Stream.of(
                    "BigDecimal ClojureLangHooks Deserialization ExpressionLanguageInjection",
                    "FilePathTraversal LdapInjection NamingContextLookup OsCommandInjection ReflectiveCall RegexInjection",
                    "RegexRoadblocks ScriptEngineInjection ServerSideRequestForgery SqlInjection TemplateInjection",
                    "UnsafeSanitizer XPathInjection")
            .flatMap(names -> Stream.of(names.split(" ")))
            .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
            .collect(Collectors.joining(":"));

    @Test
    void findsNoBug() throws Exception {
        List<String> seeds = Targets.seeds();
        Path directory = Path.of("target", "fuzz", Targets.NAMES).toAbsolutePath();
        FileSystemUtils.deleteRecursively(directory);
        Path corpus = Files.createDirectories(directory.resolve("corpus"));
        for (int index = 0; index < seeds.size(); index++) {
            Files.writeString(corpus.resolve("seed-" + index), seeds.get(index));
        }
        Path log = directory.resolve("log");
        Process jazzer = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=" + (SECONDS == null ? 1 : 4),
                        "-Djava.io.tmpdir=" + directory,
                        "-Dfuzz.targets=" + Targets.NAMES,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + Targets.class.getName(),
                        "--instrumentation_includes=" + GUIDING_CODE,
                        "--custom_hook_includes=" + GUIDING_CODE,
                        "--disabled_hooks=" + SANITIZERS,
                        "-max_len=4096",
                        "-timeout=60",
                        "-reload=0",
                        // libFuzzer would take the peak of the parent process for its own. The heap has a limit
                        // instead.
                        "-rss_limit_mb=0",
                        SECONDS == null ? "-seed=1" : "-seed=0",
                        SECONDS == null ? "-runs=" + RUNS : "-max_total_time=" + SECONDS,
                        corpus.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        int status = jazzer.waitFor();
        String output = Files.readString(log, ISO_8859_1);
        assertThat(status)
                .as(output.substring(Math.max(0, output.indexOf("== Java Exception"))))
                .isZero();
        assertThat(output).contains("DONE");
    }
}
