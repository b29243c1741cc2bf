package dev.sortie.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that are far longer than a block. */
class BlockCutterTest {
    /** Following the quotes from the record's start after each read would take hours. */
    @ParameterizedTest
    @ValueSource(strings = {"line\n", "a\"\"\n", "a\n\",\""})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void followsTheQuotesOfALongRecordOnce(String piece) throws IOException {
        String record = "1,\"" + piece.repeat(2_000_000) + "\"\n";
        byte[] input = (record + "2,\"" + "next\n".repeat(100) + "\"\n").getBytes(US_ASCII);
        BlockCutter cutter =
                new BlockCutter(new ByteArrayInputStream(input), new Dialect(Format.CSV, ',', true, "\n"), 32 << 20);
        Block block = new Block(16, _ -> {});
        assertThat(cutter.next(block)).isTrue();
        assertThat(block.length()).isEqualTo(record.length());
        assertThat(cutter.next(block)).isTrue();
        assertThat(block.length()).isEqualTo(input.length - record.length());
    }
}
