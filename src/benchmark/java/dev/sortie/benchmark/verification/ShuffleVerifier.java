package dev.sortie.benchmark.verification;

import dev.sortie.benchmark.data.Dataset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks that an output is shuffled: the first records of the input must be spread over all of it, and have lost their
 * order. This catches a copy, or a shuffle within blocks. It is no test of uniformity.
 */
final class ShuffleVerifier {
    private static final int SAMPLE = 1000;

    /** Both statistics have a mean of 0.5 and a standard deviation of {@code 1 / sqrt(12 * SAMPLE)}, about 0.009. */
    private static final double TOLERANCE = 0.1;

    private ShuffleVerifier() {}

    /** The output must be known to have the records of the inputs, which must be distinct. */
    static void check(Dataset dataset, List<Path> inputs, Path output) throws IOException {
        var sample = new HashMap<String, Integer>();
        try (Stream<String> records = dataset.records(inputs)) {
            records.limit(SAMPLE).forEach(record -> sample.put(record, sample.size()));
        }
        if (sample.size() < SAMPLE) {
            return;
        }
        long[] positions = new long[SAMPLE];
        long count = 0;
        try (Stream<String> records = dataset.records(output)) {
            for (Iterator<String> each = records.iterator(); each.hasNext(); count++) {
                Integer index = sample.get(each.next());
                if (index != null) {
                    positions[index] = count;
                }
            }
        }
        double meanPosition = Arrays.stream(positions).average().orElseThrow() / count;
        double ascents = IntStream.range(1, SAMPLE)
                        .filter(i -> positions[i - 1] < positions[i])
                        .count()
                / (SAMPLE - 1.0);
        OutputVerifier.require(
                Math.abs(meanPosition - 0.5) < TOLERANCE && Math.abs(ascents - 0.5) < TOLERANCE,
                "The output is not shuffled");
    }
}
