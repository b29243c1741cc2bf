package dev.sortie.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Random;

/** Sorts a few made-up files, so that the JVM can put the classes and the profiles of real use into its cache. */
final class Rehearsal {
    static final String ARGUMENT = "--rehearse";

    private static final int RECORDS = 60_000;

    private Rehearsal() {}

    static int run() {
        try {
            Path directory = Files.createTempDirectory("sortie-");
            directory.toFile().deleteOnExit();
            return sort(directory.resolve("a.txt"), "", "%2$s %3$s %4$s", ":text")
                    | sort(directory.resolve("a.csv"), "id,name,at,total\n", "%s,%s,%s,%s", "at,total:desc")
                    | sort(
                            directory.resolve("a.ndjson"),
                            "",
                            "{\"id\":%s,\"user\":{\"name\":\"%s\"},\"at\":\"%s\",\"total\":%s}",
                            "user.name,at");
        } catch (IOException e) {
            return Failure.of(e).report();
        }
    }

    private static int sort(Path file, String header, String record, String by) throws IOException {
        file.toFile().deleteOnExit();
        Random random = new Random(1);
        StringBuilder text = new StringBuilder(header);
        for (int id = 0; id < RECORDS; id++) {
            text.append(record.formatted(
                            id,
                            Long.toString(random.nextLong(1L << 60), Character.MAX_RADIX),
                            Instant.ofEpochMilli(random.nextLong(1L << 41)),
                            random.nextInt(1_000_000) / 100.0))
                    .append('\n');
        }
        Files.writeString(file, text);
        return SortieCommand.execute("sort", file.toString(), "--by", by, "-o", file.toString());
    }
}
