package dev.sortie.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** A fingerprint of records that does not depend on their order. */
record Digest(long records, long bytes, long hash) {
    static Digest of(Stream<String> records) {
        return records.map(Digest::ofRecord).reduce(new Digest(0, 0, 0), Digest::plus);
    }

    private static Digest ofRecord(String record) {
        var checksum = new CRC32C();
        checksum.update(record.getBytes(ISO_8859_1));
        // A CRC is linear. Scrambling it keeps changes to two records from cancelling out in the sum.
        return new Digest(1, record.length() + 1, new SplittableRandom(checksum.getValue()).nextLong());
    }

    private Digest plus(Digest other) {
        return new Digest(records + other.records, bytes + other.bytes, hash + other.hash);
    }
}
