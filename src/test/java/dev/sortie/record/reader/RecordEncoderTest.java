package dev.sortie.record.reader;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.record.format.BlockSource;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.FrameCollector;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The encoder needs only a {@link FrameCollector}, not a sort. */
class RecordEncoderTest {
    private static final int MAX_RECORD_SIZE = 1 << 16;
    private static final long FIRST_POSITION = Frame.firstPosition(2);

    /** Every hundredth record is longer than a block. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void encodesEveryRecordAtItsPosition(int workers) throws IOException {
        String input = IntStream.range(0, 1000)
                .mapToObj(n -> "{\"n\":" + n * 7 % 1000 + ",\"s\":\"" + "x".repeat(n % 100 == 0 ? 2000 : 3) + "\"}\n")
                .collect(Collectors.joining());
        Layout layout = new Scan(input, Format.NDJSON, "n", null, false).layout();
        BlockSource blocks =
                new BlockReader(new ByteArrayInputStream(input.getBytes(US_ASCII)), layout.dialect(), MAX_RECORD_SIZE);
        Map<Long, String> batches = new ConcurrentSkipListMap<>();
        FrameCollector collector = frames -> (length, count) -> {
            StringBuilder records = new StringBuilder();
            long first = Frame.position(frames, 0);
            long frame = 0;
            for (int index = 0; index < count; index++, frame += Frame.size(frames, frame)) {
                assertThat(Frame.position(frames, frame)).isEqualTo(first + records.length());
                assertThat(Frame.keyLength(frames, frame)).isPositive();
                long start = frame + Frame.recordOffset(frames, frame);
                records.append(new String(frames.toArray(start, Frame.recordLength(frames, frame)), US_ASCII));
            }
            assertThat(frame).isEqualTo(length);
            assertThat(input).startsWith(input.substring(0, (int) (first - FIRST_POSITION)) + records);
            batches.put(first, records.toString());
        };
        MemoryBudget budget = new MemoryBudget(16 << 20, Duration.ZERO);

        try (MemoryReservation reservation = budget.admit(0)) {
            RecordEncoder encoder = new RecordEncoder(reservation, 256, MAX_RECORD_SIZE, collector);
            encoder.encode(blocks, layout, 0, FIRST_POSITION, workers);

            assertThat(String.join("", batches.values())).isEqualTo(input);
            assertThat(encoder.stats()).isEqualTo(new InputStats(1000, input.length(), 0, 1));
            assertThat(encoder.endPosition()).isEqualTo(FIRST_POSITION + input.length());
            assertThat(budget.used()).as("memory still held").isZero();
        }
    }
}
