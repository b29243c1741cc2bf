package dev.sortie.benchmark.verification;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * An order-independent checksum of records: their count, their total bytes and the sum of their hashes. Line endings
 * are excluded.
 */
public record Digest(long records, long bytes, long hash) {
    public static final Digest NONE = new Digest(0, 0, 0);

    static Digest of(Stream<String> records) {
        return records.map(Digest::ofRecord).reduce(NONE, Digest::plus);
    }

    private static Digest ofRecord(String record) {
        byte[] bytes = record.getBytes(UTF_8);
        return ofRecord(bytes, 0, bytes.length);
    }

    public static Digest ofRecord(byte[] bytes, int offset, int length) {
        var checksum = new CRC32C();
        checksum.update(bytes, offset, length);
        // A CRC is linear, so changes to two records could cancel out in the sum. Scrambling it prevents that.
        return new Digest(1, length, new SplittableRandom(checksum.getValue()).nextLong());
    }

    public Digest plus(Digest other) {
        return new Digest(records + other.records, bytes + other.bytes, hash + other.hash);
    }
}
