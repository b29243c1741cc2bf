package dev.sortie.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Generates the wrapper script {@code launcher.sh}, and implements the JVM's side of the contract with it. */
final class Launcher {
    /** A JVM that crashes exits with 1. So "not in order" leaves the JVM as 101, which the script turns into 1. */
    private static final int DISORDER = 101;

    private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);

    private static final String PID_PROPERTY = "sortie.launcher";

    /** The script's process id, or null if the JVM was started without the script. */
    private static final @Nullable Long PID = Long.getLong(PID_PROPERTY);

    private Launcher() {}

    /** Returns the script that runs {@code command}, whose first element is the path of {@code java}. */
    static String script(List<String> command) throws IOException {
        try (InputStream template = requireNonNull(Launcher.class.getResourceAsStream("launcher.sh"))) {
            List<String> words = command.stream().map(Advice::shellWord).toList();
            String arguments = String.join(" ", words.subList(1, words.size()));
            String text = new String(template.readAllBytes(), UTF_8);
            return text.replace("@JAVA@", words.getFirst()).replace("@ARGUMENTS@", arguments);
        }
    }

    /** A flag that names this process as a child JVM's launcher, so that a training run loads what a real run does. */
    static String flagForChild() {
        return "-D" + PID_PROPERTY + "=" + ProcessHandle.current().pid();
    }

    /** The limit of {@code ulimit -v} as the script passed it, such as {@code 2097152KB}, or null. */
    static @Nullable String addressSpace() {
        return System.getProperty("sortie.address-space");
    }

    static int status(int exitCode) {
        return PID != null && exitCode == ExitCode.DISORDER.code ? DISORDER : exitCode;
    }

    /** Exits when the script has died. The script forwards signals, but cannot forward {@code kill -9}. */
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

    /** Also returns true if the parent is unknown, as it is without /proc. */
    private static boolean isChildOf(long pid) {
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        return parent.isEmpty() || parent.get().pid() == pid;
    }
}
