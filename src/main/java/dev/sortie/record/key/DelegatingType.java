package dev.sortie.record.key;

import dev.sortie.record.value.CaseFolding;
import dev.sortie.record.value.Collation;
import org.jspecify.annotations.Nullable;

/**
 * A key type that delegates to an encoding function, so that a new type needs no class of its own. See {@link KeyTypes}.
 *
 * @param name as written in {@code by}; types with the same name are equal
 * @param caseless replaces {@code encoder} under {@code ignore-case}
 */
record DelegatingType(String name, String expectation, boolean takesAnyText, Encoder encoder, Encoder caseless)
        implements KeyType {
    static final KeyType CASELESS_TEXT =
            new DelegatingType("text", "text", true, DelegatingType::putFolded, DelegatingType::putFolded);

    private static final int PIECE = 32 << 10;
    private static final int MAX_CHARACTER_BYTES = 4;

    /** Has the contract of {@link KeyType#encode}. */
    interface Encoder {
        boolean encode(byte[] text, int from, int to, KeyBuffer key);
    }

    /** Maps a value to its rank: bytes whose unsigned order is the values' order. Returns null for an invalid value. */
    interface Ranking {
        byte @Nullable [] rank(byte[] text, int from, int to);
    }

    static KeyType of(String name, String expectation, Encoder encoder) {
        return new DelegatingType(name, expectation, false, encoder, encoder);
    }

    static KeyType collated(String language) {
        Encoder encoder = asText(new Collation(language, false)::rank);
        Encoder caseless = asText(new Collation(language, true)::rank);
        return new DelegatingType("text(" + language + ")", "text", true, encoder, caseless);
    }

    static KeyType ranked(String name, String expectation, boolean takesAnyText, Ranking ranking) {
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

    /** A rank can be many times as long as its text. Measuring it in pieces rejects a huge one before it fills the heap. */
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

    /** Folds ASCII in place in the key, which is safe because no tag or escape is a letter. Other text goes to ICU. */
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
