package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Programs;
import dev.sortie.testing.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The Java heap need not grow with the input. */
@Tag("slow")
@Timeout(120)
class SmallHeapCommandIT {
    @Test
    void sortsThirtyMillionRecordsInMemory(@TempDir Path directory) throws Exception {
        int[] letters = new Random(1).ints(30_000_000, 'a', 'z').toArray();
        Path file = Files.write(directory.resolve("letters"), lines(letters));
        List<String> command = new ArrayList<>(List.of(Programs.JAVA, "-XX:+UseSerialGC", "-Xmx24m", "-jar"));
        command.addAll(List.of(Service.JAR.toString(), "sort", "--format=text", "--memory=4GB", "--threads=4"));
        command.addAll(List.of(file.toString(), "-o", file.toString()));

        Process sort = new ProcessBuilder(command).redirectErrorStream(true).start();

        assertThat(new String(sort.getInputStream().readAllBytes())).isEmpty();
        assertThat(sort.waitFor()).isZero();
        Arrays.sort(letters);
        assertThat(Arrays.mismatch(Files.readAllBytes(file), lines(letters))).isEqualTo(-1);
    }

    private static byte[] lines(int[] letters) {
        byte[] lines = new byte[2 * letters.length];
        for (int index = 0; index < letters.length; index++) {
            lines[2 * index] = (byte) letters[index];
            lines[2 * index + 1] = '\n';
        }
        return lines;
    }
}
