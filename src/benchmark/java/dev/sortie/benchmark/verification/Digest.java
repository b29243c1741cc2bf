package dev.sortie.benchmark.verification;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** A fingerprint of records that does not depend on their order. It leaves out their line ends. */
record Digest(long records, long bytes, long hash) {
    static final Digest NONE = new Digest(0, 0, 0);

    static Digest of(Stream<String> records) {
        return records.map(Digest::ofRecord).reduce(NONE, Digest::plus);
    }

    private static Digest ofRecord(String record) {
        var checksum = new CRC32C();
        byte[] bytes = record.getBytes(UTF_8);
        checksum.update(bytes);
        // A CRC is linear. Scrambling it keeps changes to two records from cancelling out in the sum.
        return new Digest(1, bytes.length, new SplittableRandom(checksum.getValue()).nextLong());
    }

    Digest plus(Digest other) {
        return new Digest(records + other.records, bytes + other.bytes, hash + other.hash);
    }
}
