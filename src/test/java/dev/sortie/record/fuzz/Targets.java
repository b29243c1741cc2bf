package dev.sortie.record.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What Jazzer calls. The first byte of an input chooses among the targets that {@code fuzz.targets} names, so that a short
 * run of them all pays only once for Jazzer's start.
 */
public final class Targets {
    static final String NAMES = System.getProperty("fuzz.targets", "by,json,table,text");

    private static final List<Target> CHOSEN = Stream.of(NAMES.split(","))
            .map(name -> switch (name) {
                case "by" -> new ByTarget();
                case "json" -> ScannerTarget.JSON;
                case "table" -> ScannerTarget.TABLE;
                case "text" -> ScannerTarget.TEXT;
                default -> throw new IllegalArgumentException("There is no fuzz target " + name);
            })
            .map(Target.class::cast)
            .toList();

    /** Some code to fuzz, with its oracle. */
    interface Target {
        /** Whatever it throws is a finding. */
        void test(byte[] data) throws Exception;

        /** The inputs that mutation starts from. */
        List<String> seeds();
    }

    private Targets() {}

    public static void fuzzerTestOneInput(byte[] data) throws Exception {
        if (data.length > 0) {
            CHOSEN.get(Math.floorMod(data[0], CHOSEN.size())).test(Arrays.copyOfRange(data, 1, data.length));
        }
    }

    static List<String> seeds() {
        return IntStream.range(0, CHOSEN.size())
                .boxed()
                .flatMap(index -> CHOSEN.get(index).seeds().stream().map(seed -> Character.toString(index) + seed))
                .toList();
    }
}
