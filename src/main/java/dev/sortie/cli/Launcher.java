package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The script {@code launcher.sh}, and this process's side of what the two agree on. */
final class Launcher {
    /** The script turns it into {@link ExitCode#DISORDER}. */
    private static final int DISORDER = 101;

    private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);

    private static final String PID_PROPERTY = "sortie.launcher";

    /** Null if this process was started without the script. */
    private static final @Nullable Long PID = Long.getLong(PID_PROPERTY);

    private Launcher() {}

    /** The script for this JVM command, which starts with the executable. */
    static String script(List<String> command) throws IOException {
        try (InputStream template = requireNonNull(Launcher.class.getResourceAsStream("launcher.sh"))) {
            return new String(template.readAllBytes(), UTF_8)
                    .replace("@JAVA@", Advice.shellWord(command.getFirst()))
                    .replace(
                            "@ARGUMENTS@",
                            command.stream().skip(1).map(Advice::shellWord).collect(Collectors.joining(" ")));
        }
    }

    /** Makes a child JVM take this process for its launcher, so that a rehearsal loads what a real run does. */
    static String flagForChild() {
        return "-D" + PID_PROPERTY + "=" + ProcessHandle.current().pid();
    }

    /** The size that {@code ulimit -v} allows, if it sets one. */
    static @Nullable String addressSpace() {
        return System.getProperty("sortie.address-space");
    }

    static int status(int exitCode) {
        return PID != null && exitCode == ExitCode.DISORDER.code ? DISORDER : exitCode;
    }

    /** Ends this process once the script is gone, as after {@code kill -9}, which the script cannot pass on. */
    static void exitWithScript() {
        if (PID != null) {
            long pid = PID;
            Thread.ofPlatform().name("sortie-launcher").daemon().start(() -> {
                do {
                    LockSupport.parkNanos(WATCH_INTERVAL.toNanos());
                } while (isChildOf(pid));
                System.exit(ExitCode.FAILED.code);
            });
        }
    }

    /** True as well where there is no process table to ask. */
    private static boolean isChildOf(long pid) {
        return ProcessHandle.current()
                .parent()
                .map(parent -> parent.pid() == pid)
                .orElse(true);
    }
}
