package dev.sortie.engine;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The random choices that seeded tests share. */
final class Seeds {
    private Seeds() {}

    /** The first {@code count} seeds, or as many as {@code -Dseeds} says. */
    static IntStream upTo(int count) {
        return IntStream.range(0, Integer.getInteger("seeds", count));
    }

    /** The seed is mixed first, since {@link Random} starts alike for seeds that are close. */
    static Random random(int seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }

    static int oneOf(Random random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static <T> T oneOf(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Settings under which a few thousand records mostly spill, and often take intermediate merges. */
    static EngineSettings settings(Random random) {
        return settings(random, 128 << 10);
    }

    /** Each open input takes a block of 64 KB to infer its layout, whatever the memory. */
    static EngineSettings settingsForSeveralInputs(Random random) {
        return settings(random, 384 << 10);
    }

    private static EngineSettings settings(Random random, int least) {
        return TestEngine.settings(
                oneOf(random, least, least, 2 * least, 1 << 20, 64 << 20),
                oneOf(random, 1, 2, 3),
                oneOf(random, 2, 3, 5, 64),
                oneOf(random, 1, 300, 1024, 4096));
    }

    static int count(Random random) {
        return oneOf(random, random.nextInt(4), random.nextInt(300), 1500, 2500);
    }
}
