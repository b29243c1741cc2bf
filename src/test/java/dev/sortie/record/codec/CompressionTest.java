package dev.sortie.record.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdInputStream;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.runtime.memory.MemoryReservation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compressed output decompresses to the original, and truncated output fails to decompress. */
class CompressionTest {
    private final ByteArrayOutputStream file = new ByteArrayOutputStream();

    /** The file's length after each write. */
    private final List<Integer> pauses = new ArrayList<>();

    private void compress(Codec codec, int threads, long memory, byte[] contents) throws IOException {
        MemoryBudget budget = new MemoryBudget(memory, Duration.ZERO);
        Random random = new Random(1);
        try (MemoryReservation reservation = budget.admit(0)) {
            try (Compressor compressor =
                    new Compression(codec, threads).open(Channels.newChannel(file)::write, reservation)) {
                for (int at = 0; at < contents.length; ) {
                    int length = Math.min(contents.length - at, 1 << random.nextInt(23));
                    compressor.write(ByteBuffer.wrap(contents, at, length));
                    at += length;
                    pauses.add(file.size());
                }
                compressor.finish();
            }
            assertThat(budget.used()).isZero();
        }
    }

    private byte[] decompress(Codec codec, int length) throws IOException {
        InputStream compressed = new ByteArrayInputStream(file.toByteArray(), 0, length);
        try (InputStream plain =
                codec == Codec.GZIP ? new GZIPInputStream(compressed) : new ZstdInputStream(compressed)) {
            return plain.readAllBytes();
        }
    }

    @ParameterizedTest
    @CsvSource({"GZIP,1,64", "GZIP,3,64", "GZIP,3,2", "ZSTD,1,64", "ZSTD,3,64", "ZSTD,3,2"})
    void onlyTheWholeFileDecompresses(Codec codec, int threads, long megabytes) throws IOException {
        byte[] contents = new byte[6 << 20];
        new Random(2).nextBytes(contents);
        Arrays.fill(contents, 0, contents.length / 2, (byte) 'a');

        compress(codec, threads, megabytes << 20, contents);

        assertThat(Arrays.mismatch(decompress(codec, file.size()), contents)).isEqualTo(-1);
        assertThat(pauses.stream().filter(length -> length > 0).distinct())
                .isNotEmpty()
                .allSatisfy(length ->
                        assertThatThrownBy(() -> decompress(codec, length)).isInstanceOf(IOException.class));
    }

    @ParameterizedTest
    @CsvSource({"GZIP", "ZSTD"})
    void nothingBecomesAnEmptyFile(Codec codec) throws IOException {
        compress(codec, 2, 64 << 20, new byte[0]);

        assertThat(file.size()).isPositive();
        assertThat(decompress(codec, file.size())).isEmpty();
    }
}
