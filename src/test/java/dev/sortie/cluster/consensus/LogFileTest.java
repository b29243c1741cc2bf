package dev.sortie.cluster.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A log that was damaged is refused, and never read as a shorter one. The simulation tears its writes. */
class LogFileTest {
    private static final Path PATH = Path.of("/data/catalog");
    private static final List<String> LINES = List.of("[\"first\"]", "[\"second\"]", "[\"last\"]");

    private final SimulatedDisk disk = new SimulatedDisk(new Random(1));

    private int write() throws IOException {
        try (LogFile log = LogFile.draft(disk, PATH)) {
            for (String line : LINES) {
                log.commit(line.getBytes(UTF_8));
            }
            return (int) log.size();
        }
    }

    private List<String> read(byte[] content) throws IOException {
        disk.put(PATH, content);
        List<String> lines = new ArrayList<>();
        LogFile.open(disk, PATH, line -> lines.add(new String(line, UTF_8))).close();
        return lines;
    }

    @Test
    void aFlippedBitOrACutAnywhereIsNoticed() throws IOException {
        int size = write();
        byte[] whole = disk.get(PATH);
        assertThat(read(whole)).isEqualTo(LINES);
        for (int at = 0; at < size; at++) {
            byte[] cut = Arrays.copyOf(whole, at);
            assertThatThrownBy(() -> read(cut)).as("cut at %d", at).hasMessageContaining("damaged");
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                byte[] flipped = whole.clone();
                flipped[at] ^= (byte) (1 << bit);
                assertThatThrownBy(() -> read(flipped))
                        .as("bit %d at %d", bit, at)
                        .hasMessageContaining("damaged");
            }
        }
    }
}
