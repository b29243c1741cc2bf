package dev.sortie.io.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.runtime.error.ProblemException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ReadAheadTest {
    private static final byte[] CONTENT = new byte[4000];
    private static final FileInfo FILE = new FileInfo("file", CONTENT.length, "1");

    static {
        new Random(0).nextBytes(CONTENT);
    }

    /** {@code onOpen} is told where each request starts. */
    private record Source(boolean isRemote, LongConsumer onOpen) implements FileSource {
        @Override
        public InputStream open(FileInfo file, long from, long to) {
            onOpen.accept(from);
            return new ByteArrayInputStream(CONTENT, (int) from, (int) (to - from));
        }
    }

    private static ReadAhead wholeFile(LongConsumer onOpen) {
        ReadAhead.Range range = new ReadAhead.Range(new Source(true, onOpen), FILE, 0, CONTENT.length);
        return new ReadAhead(List.of(range), ByteBuffer.allocate(1200));
    }

    @Test
    void deliversEachRangeThroughASmallRing() throws IOException {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<ReadAhead.Range> ranges = Stream.generate(() -> {
                        int from = random.nextInt(3000);
                        int length = random.nextInt(1 << random.nextInt(10));
                        return new ReadAhead.Range(
                                new Source(random.nextInt(5) > 0, _ -> Thread.yield()), FILE, from, from + length);
                    })
                    .limit(random.nextInt(40))
                    .toList();
            try (ReadAhead ahead = new ReadAhead(ranges, ByteBuffer.allocate(random.nextInt(100, 700)))) {
                for (ReadAhead.Range range : ranges) {
                    InputStream stream = ahead.next();
                    // A reader may leave a range unfinished, or not touch it at all.
                    boolean whole = random.nextInt(4) > 0;
                    byte[] read = whole ? stream.readAllBytes() : stream.readNBytes(random.nextInt(3));
                    int to = (int) (whole ? range.to() : range.from() + read.length);
                    assertThat(read).as("seed %d", seed).isEqualTo(Arrays.copyOfRange(CONTENT, (int) range.from(), to));
                }
            }
        }
    }

    @Test
    void throwsAProblemOnlyAfterTheBytesBeforeIt() throws IOException {
        ProblemException problem = StoreErrors.changed("file");
        try (ReadAhead ahead = wholeFile(from -> {
            if (from >= 500) {
                throw problem;
            }
        })) {
            InputStream stream = ahead.next();
            assertThat(stream.readNBytes(500)).isEqualTo(Arrays.copyOf(CONTENT, 500));
            assertThatThrownBy(stream::read).isSameAs(problem);
        }
    }

    @Test
    void closingEndsTheRequestsThatAreUnderWay() throws Exception {
        CountDownLatch begun = new CountDownLatch(11);
        AtomicInteger interrupted = new AtomicInteger();
        try (ReadAhead ahead = wholeFile(from -> {
            try {
                if (from > 0) {
                    begun.countDown();
                    new CountDownLatch(1).await();
                }
            } catch (InterruptedException e) {
                interrupted.incrementAndGet();
            }
        })) {
            assertThat(ahead.next().read()).isEqualTo(CONTENT[0] & 0xFF);
            begun.await();
        }
        assertThat(interrupted).hasValue(11);
    }
}
