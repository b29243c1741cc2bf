package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.zip.ZipFile;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code sortie install}: extracts the jar and builds an ahead-of-time cache, for a start several times as fast. */
@Command(
        name = "install",
        mixinStandardHelpOptions = true,
        versionProvider = SortieCommand.Version.class,
        description =
                "Install the sortie command from this jar: PREFIX/bin/sortie, PREFIX/lib/sortie and the completion for bash.")
final class InstallCommand implements Callable<Integer> {
    private static final String JAR = "sortie.jar";

    /**
     * JVM logging is off: a warning about a stale cache would go to standard output, and so into the result. The training
     * run's profiles are not replayed, as compiling all that it ran costs a short process more than it gains. Cached
     * adapters would crash another processor that shares the installation.
     */
    private static final List<String> JVM_FLAGS = List.of(
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-AOTReplayTraining",
            "-XX:-AOTAdapterCaching",
            "-Xlog:disable",
            "-XX:+DisplayVMOutputToStderr",
            "--enable-native-access=ALL-UNNAMED");

    @Parameters(paramLabel = "PREFIX", arity = "0..1", description = "The default is ~/.local.")
    private Path prefix = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".local");

    private final String java =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path root = prefix.toAbsolutePath().normalize();
        Path home = Files.createDirectories(root.resolve("lib/sortie"));
        Path built = Path.of(System.getProperty("java.class.path")).toRealPath();
        if (built.startsWith(home.toRealPath()) || !Files.isRegularFile(built) || !isBuilt(built)) {
            throw CommandException.usage("Install from the built jar: java -jar sortie.jar install.");
        }
        List<String> extract = new ArrayList<>(List.of(java, "-Djarmode=tools", "-jar", built.toString(), "extract"));
        extract.addAll(List.of("--force", "--application-filename", JAR, "--destination", home.toString()));
        run(extract);
        List<String> training = command(home, "-XX:AOTCacheOutput=");
        training.add(1, Launcher.flagForChild());
        training.add(TrainingRun.ARGUMENT);
        run(training);
        Path launcher = write(root.resolve("bin/sortie"), Launcher.script(command(home, "-XX:AOTCache=")));
        Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwxr-xr-x"));
        String completion = AutoComplete.bash("sortie", SortieCommand.commandLine(true));
        write(root.resolve("share/bash-completion/completions/sortie"), completion);
        System.out.println("Installed " + launcher);
        return ExitCode.DONE.code;
    }

    private static boolean isBuilt(Path jar) throws IOException {
        try (ZipFile entries = new ZipFile(jar.toFile())) {
            return entries.getEntry("BOOT-INF/") != null;
        }
    }

    private List<String> command(Path home, String cacheFlag) {
        List<String> command = new ArrayList<>(List.of(java));
        command.addAll(JVM_FLAGS);
        command.add(cacheFlag + home.resolve("sortie.aot"));
        command.addAll(List.of("-cp", home.resolve(JAR).toString(), SortieCommand.class.getName()));
        return command;
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        return Files.writeString(file, text);
    }

    private static void run(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw CommandException.failed("The installation failed: " + output.strip());
        }
    }
}
