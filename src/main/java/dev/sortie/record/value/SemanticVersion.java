package dev.sortie.record.value;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Orders versions by SemVer 2.0 precedence. A leading {@code v} and leading zeros are allowed. */
public final class SemanticVersion {
    // Tags that start each identifier. They sort below every identifier character, so a prefix sorts first.
    private static final byte NUMBER = 2;
    private static final byte WORD = 3;
    private static final byte RELEASE = 4;

    private SemanticVersion() {}

    /** Bytes whose unsigned order is the version order, or null if the text is not a version. */
    public static byte @Nullable [] rank(byte[] text, int from, int to) {
        ByteCursor cursor = new ByteCursor(text, from, to);
        ByteBuffer rank = NaturalOrder.allocate(to - from);
        cursor.at += (cursor.peek() | ' ') == 'v' ? 1 : 0;
        for (int part = 0; part < 3; part++) {
            if ((part > 0 && !cursor.skip('.')) || cursor.digits() == 0) {
                return null;
            }
            NaturalOrder.putRun(cursor, part > 0 ? rank.put((byte) '.') : rank);
        }
        if (!cursor.skip('-')) {
            rank.put(RELEASE);
        } else if (!putPrerelease(cursor, rank)) {
            return null;
        }
        return cursor.atEnd() || isBuild(cursor) ? NaturalOrder.written(rank) : null;
    }

    private static boolean putPrerelease(ByteCursor cursor, ByteBuffer rank) {
        do {
            int start = cursor.at;
            int digits = cursor.digits();
            while (isInIdentifier(cursor.peek())) {
                cursor.at++;
            }
            if (cursor.at == start) {
                return false;
            } else if (cursor.at - start == digits) {
                cursor.at = start;
                NaturalOrder.putRun(cursor, rank.put(NUMBER));
            } else {
                rank.put(WORD).put(cursor.text, start, cursor.at - start);
            }
        } while (cursor.skip('.'));
        return true;
    }

    /** Whether the rest is build metadata, which has no bearing on the order. */
    private static boolean isBuild(ByteCursor cursor) {
        if (!cursor.skip('+') || cursor.atEnd()) {
            return false;
        }
        while (isInIdentifier(cursor.peek()) || cursor.peek() == '.') {
            cursor.at++;
        }
        return cursor.atEnd();
    }

    private static boolean isInIdentifier(int character) {
        return character == '-' || (character < 0x80 && Character.isLetterOrDigit(character));
    }
}
