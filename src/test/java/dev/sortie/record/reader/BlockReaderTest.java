package dev.sortie.record.reader;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.record.format.Block;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Format;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where blocks of quoted records end. */
class BlockReaderTest {
    private static final Dialect CSV = new Dialect(Format.CSV, ",", true, "\n", null, null, null, null);

    private static final List<String> CELLS = List.of(
            "plain",
            "5\" nail",
            "a\"\"",
            "\"\"",
            "\"a\"",
            " \"a, b\" ",
            "\"a\n\"",
            "\"\n\"\"a\"\"\n,\"",
            "\"a\"\"\"",
            "\"a\n, \"");

    /** The blocks are longer than the range that is searched for a sync point. */
    @ParameterizedTest
    @ValueSource(ints = {3, 40, 1500})
    void cutsAfterTheLastWholeRecord(int mostCells) throws IOException {
        Random random = new Random(mostCells);
        StringBuilder input = new StringBuilder();
        NavigableSet<Long> ends = new TreeSet<>();
        while (input.length() < 3 << 20) {
            input.append(random.ints(random.nextInt(1, mostCells), 0, CELLS.size())
                    .mapToObj(CELLS::get)
                    .collect(Collectors.joining(",", "", "\n")));
            ends.add((long) input.length());
        }
        BlockReader reader =
                new BlockReader(new ByteArrayInputStream(input.toString().getBytes(US_ASCII)), CSV, 1 << 20);
        Block block = new Block(12_000, _ -> {});
        long end = 0;
        while (reader.next(block)) {
            end = block.offset() + block.length();
            assertThat(end).isEqualTo(ends.floor(block.offset() + block.capacity()));
        }
        assertThat(end).isEqualTo(input.length());
    }

    /** Following the quotes from the record's start after each read would take hours. */
    @ParameterizedTest
    @ValueSource(strings = {"line\n", "a\"\"\n", "a\n\",\""})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void followsTheQuotesOfALongRecordOnce(String piece) throws IOException {
        String record = "1,\"" + piece.repeat(2_000_000) + "\"\n";
        byte[] input = (record + "2,\"" + "next\n".repeat(100) + "\"\n").getBytes(US_ASCII);
        BlockReader reader = new BlockReader(new ByteArrayInputStream(input), CSV, 32 << 20);
        Block block = new Block(16, _ -> {});
        assertThat(reader.next(block)).isTrue();
        assertThat(block.length()).isEqualTo(record.length());
        assertThat(reader.next(block)).isTrue();
        assertThat(block.length()).isEqualTo(input.length - record.length());
    }
}
