package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code sortie install}. An unpacked jar with an ahead-of-time cache starts several times as fast as the packed one. */
@Command(
        name = "install",
        description =
                "Install the sortie command from this jar: PREFIX/bin/sortie, PREFIX/lib/sortie and the completion for bash.")
final class InstallCommand implements Callable<Integer> {
    private static final String JAR = "sortie.jar";

    /** A cache that no longer fits the JDK is passed over in silence, as a warning would go into the result. */
    private static final List<String> JVM_FLAGS =
            List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable", "--enable-native-access=ALL-UNNAMED");

    /** Java reads arguments and file names as ASCII under the C locale, and under one that is named but not installed. */
    private static final String UTF_8_LOCALE = """
            case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX | *.[Uu][Tt][Ff]*8*) export LC_ALL=C.UTF-8 ;; esac
            """;

    @Parameters(paramLabel = "PREFIX", arity = "0..1", description = "The default is ~/.local.")
    private Path prefix = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".local");

    private final String java =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path root = prefix.toAbsolutePath().normalize();
        Path home = Files.createDirectories(root.resolve("lib/sortie"));
        Path packed = Path.of(System.getProperty("java.class.path")).toRealPath();
        if (packed.startsWith(home.toRealPath()) || !Files.isRegularFile(packed) || !isPacked(packed)) {
            throw Failure.usage("Install from the built jar: java -jar sortie.jar install.");
        }
        run(List.of(
                java,
                "-Djarmode=tools",
                "-jar",
                packed.toString(),
                "extract",
                "--force",
                "--application-filename",
                JAR,
                "--destination",
                home.toString()));
        run(Stream.concat(command(home, "-XX:AOTCacheOutput="), Stream.of(Rehearsal.ARGUMENT))
                .toList());
        Path launcher = write(
                root.resolve("bin/sortie"),
                "#!/bin/sh\n" + UTF_8_LOCALE + "exec "
                        + command(home, "-XX:AOTCache=")
                                .map(InstallCommand::quoted)
                                .collect(Collectors.joining(" ")) + " \"$@\"\n");
        Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwxr-xr-x"));
        write(
                root.resolve("share/bash-completion/completions/sortie"),
                AutoComplete.bash("sortie", SortieCommand.commandLine()));
        System.out.println("Installed " + launcher);
        return Exit.DONE.code;
    }

    private static boolean isPacked(Path jar) throws IOException {
        try (ZipFile entries = new ZipFile(jar.toFile())) {
            return entries.getEntry("BOOT-INF/") != null;
        }
    }

    private Stream<String> command(Path home, String cacheFlag) {
        return Stream.of(
                        List.of(java),
                        JVM_FLAGS,
                        List.of(
                                cacheFlag + home.resolve("sortie.aot"),
                                "-cp",
                                home.resolve(JAR).toString(),
                                SortieCommand.class.getName()))
                .flatMap(List::stream);
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        return Files.writeString(file, text);
    }

    private static void run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new Failure(Exit.FAILED, "The installation failed: " + said.strip());
        }
    }
}
