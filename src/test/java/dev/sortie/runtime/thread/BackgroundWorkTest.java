package dev.sortie.runtime.thread;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

class BackgroundWorkTest {
    /** Field 19 of the thread's status, counted past the name, which may have spaces. */
    private static int niceness() {
        String stat = Uncheck.get(() -> Files.readString(Path.of("/proc/thread-self/stat")));
        return Integer.parseInt(stat.substring(stat.lastIndexOf(')') + 2).split(" ")[16]);
    }

    @Test
    void theWorkAndItsHelpersHaveALowerPriorityThanItsCaller() {
        int before = niceness();
        int[] seen = new int[2];
        BackgroundWork.run(() -> OrderedPipeline.fork(2, thread -> seen[thread] = niceness()));

        assertThat(seen).containsOnly(Math.min(19, before + 5));
        assertThat(niceness()).isEqualTo(before);
    }
}
