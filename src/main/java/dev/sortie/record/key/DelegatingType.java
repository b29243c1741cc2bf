package dev.sortie.record.key;

import dev.sortie.record.value.ByteSize;
import dev.sortie.record.value.CaseFolding;
import dev.sortie.record.value.Collation;
import dev.sortie.record.value.IpAddress;
import dev.sortie.record.value.NaturalOrder;
import dev.sortie.record.value.SemanticVersion;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A type that only a request can choose, made of a reader from the spelling package and an encoding from this one.
 *
 * @param name as it is written in {@code by}
 * @param caseless what takes the encoder's place under {@code ignore-case}
 */
public record DelegatingType(String name, String expectation, boolean takesAnyText, Encoder encoder, Encoder caseless)
        implements KeyType {
    static final KeyType CASELESS_TEXT =
            new DelegatingType("text", "text", true, DelegatingType::putFolded, DelegatingType::putFolded);
    public static final KeyType NATURAL = ranked("natural", "text", true, NaturalOrder::rank);
    public static final KeyType SEMVER = ranked("semver", "a version like 1.4.0-rc.2", false, SemanticVersion::rank);
    public static final KeyType IP = ranked("ip", "an IP address", false, IpAddress::rank);
    public static final KeyType SIZE = of("size", "a size like 1.5M", (text, from, to, key) -> {
        BigDecimal size = ByteSize.read(text, from, to);
        return size != null && SortKey.fits(NumberType.PLAIN, size.toString(), key);
    });

    private static final int PIECE = 32 << 10;
    private static final int MAX_CHARACTER_BYTES = 4;

    /** As {@link KeyType#encode}. */
    interface Encoder {
        boolean encode(byte[] text, int from, int to, KeyBuffer key);
    }

    /** Gives bytes that are in the order of the values, or null for a misfit. */
    private interface Ranking {
        byte @Nullable [] rank(byte[] text, int from, int to);
    }

    static KeyType of(String name, String expectation, Encoder encoder) {
        return new DelegatingType(name, expectation, false, encoder, encoder);
    }

    static KeyType collated(String language) {
        return new DelegatingType(
                "text(" + language + ")",
                "text",
                true,
                asText(new Collation(language, false)::rank),
                asText(new Collation(language, true)::rank));
    }

    private static KeyType ranked(String name, String expectation, boolean takesAnyText, Ranking ranking) {
        return new DelegatingType(name, expectation, takesAnyText, asText(ranking), asText((text, from, to) -> {
            byte[] folded = CaseFolding.fold(text, from, to);
            return ranking.rank(folded, 0, folded.length);
        }));
    }

    private static Encoder asText(Ranking ranking) {
        return (text, from, to, key) -> {
            checkKeySize(ranking, text, from, to, key);
            byte[] rank = ranking.rank(text, from, to);
            if (rank != null) {
                TextType.put(rank, 0, rank.length, key);
            }
            return rank != null;
        };
    }

    /** A rank can be many times its text, so that of a long value is measured in pieces before the heap must hold it whole. */
    private static void checkKeySize(Ranking ranking, byte[] text, int from, int to, KeyBuffer key) {
        long needed = key.length();
        for (int at = from; to - at > PIECE + MAX_CHARACTER_BYTES; ) {
            int end = at + PIECE;
            while (end < at + PIECE + MAX_CHARACTER_BYTES && (text[end] & 0xC0) == 0x80) {
                end++;
            }
            byte[] rank = ranking.rank(text, at, end);
            needed += rank == null ? 0 : rank.length;
            key.checkLimit(needed);
            at = end;
        }
    }

    /** ASCII is folded where it lies in the key, whose tag and escapes are no letters. */
    private static boolean putFolded(byte[] text, int from, int to, KeyBuffer key) {
        int start = key.length();
        TextType.put(text, from, to, key);
        byte[] bytes = key.bytes();
        int all = 0;
        for (int at = start + 1, end = key.length(); at < end; at++) {
            int character = bytes[at];
            all |= character;
            bytes[at] = (byte) (character >= 'A' && character <= 'Z' ? character | ' ' : character);
        }
        if (all < 0) {
            key.truncate(start);
            checkKeySize(CaseFolding::fold, text, from, to, key);
            byte[] folded = CaseFolding.fold(text, from, to);
            TextType.put(folded, 0, folded.length, key);
        }
        return true;
    }

    @Override
    public boolean encode(byte[] text, int from, int to, KeyBuffer key) {
        return encoder.encode(text, from, to, key);
    }

    @Override
    public KeyType ignoringCase() {
        return new DelegatingType(name, expectation, takesAnyText, caseless, caseless);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DelegatingType that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
