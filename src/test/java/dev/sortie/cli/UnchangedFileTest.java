package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that changes while it is read, mapped or not, gives its first content or an error. */
@Timeout(60)
class UnchangedFileTest {
    private static final int SIZE = 8 << 20;

    private final byte[] content = new byte[SIZE];
    private final byte[] read = new byte[SIZE + 1];
    private final Path file;

    UnchangedFileTest(@TempDir Path directory) {
        this.file = directory.resolve("input");
        new Random(1).nextBytes(content);
    }

    private InputStream open() throws IOException {
        Files.setLastModifiedTime(Files.write(file, content), FileTime.fromMillis(0));
        return new InputFile(file.toString(), 0, SIZE, "", null).open();
    }

    private void resize(long size) throws IOException {
        try (RandomAccessFile editor = new RandomAccessFile(file.toFile(), "rw")) {
            editor.write(~content[0]);
            editor.setLength(size);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, SIZE / 2, SIZE - 1, SIZE, SIZE + 1})
    void failsIfItIsEditedBetweenReads(int newSize) throws IOException {
        try (InputStream input = open()) {
            input.readNBytes(read, 0, SIZE / 4);
            resize(newSize);

            assertThatThrownBy(input::readAllBytes).hasMessageContaining("changed while it was being read");
        }
    }

    @Test
    void readsOnIfItIsReplaced() throws IOException {
        try (InputStream input = open()) {
            Files.delete(file);
            Files.writeString(file, "another file");

            assertThat(input.readAllBytes()).isEqualTo(content);
        }
    }

    /** Reading a mapping past the end of its file raises SIGBUS. */
    @Test
    void failsIfItIsCutShortDuringARead() throws IOException {
        Random random = new Random(2);
        int failures = 0;
        for (int round = 0; round < 100; round++) {
            try (InputStream input = open();
                    RandomAccessFile editor = new RandomAccessFile(file.toFile(), "rw")) {
                long delay = random.nextInt(400_000);
                CompletableFuture<Void> cut = CompletableFuture.runAsync(() -> {
                    LockSupport.parkNanos(delay);
                    Uncheck.run(() -> editor.setLength(SIZE - 3 * delay));
                });
                try {
                    assertThat(input.readNBytes(read, 0, read.length)).isEqualTo(SIZE);
                    assertThat(Arrays.mismatch(read, content)).isEqualTo(SIZE);
                } catch (IOException e) {
                    assertThat(e).hasMessageMatching("The file (was cut short|changed).*");
                    failures++;
                }
                cut.join();
            }
        }
        assertThat(failures).isPositive();
    }
}
