package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.Inet6Address;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Orders IP addresses: IPv4 before IPv6, then by address, then by prefix length, which defaults to 32 or 128. */
public final class IpAddress {
    private static final int IPV4_BYTES = 4;
    private static final int IPV6_BYTES = 16;
    private static final int MAX_IPV6_LENGTH = 49;

    private IpAddress() {}

    /** The sort bytes {@code address length | address | prefix length}, or null if the text is not an address. */
    public static byte @Nullable [] rank(byte[] text, int from, int to) {
        ByteCursor cursor = new ByteCursor(text, from, to);
        byte[] rank = version4(cursor);
        if (rank == null) {
            cursor.at = from;
            rank = version6(cursor);
        }
        if (rank == null) {
            return null;
        }
        int bits = rank[0] * Byte.SIZE;
        int prefix = cursor.skip('/') ? smallNumber(cursor, bits) : bits;
        rank[rank.length - 1] = (byte) prefix;
        return prefix >= 0 && cursor.atEnd() ? rank : null;
    }

    /** Parses a dotted quad. The JDK's parser is five times slower, and also accepts short forms such as {@code 1.2}. */
    private static byte @Nullable [] version4(ByteCursor cursor) {
        byte[] rank = new byte[IPV4_BYTES + 2];
        rank[0] = IPV4_BYTES;
        for (int index = 1; index <= IPV4_BYTES; index++) {
            int number = index == 1 || cursor.skip('.') ? smallNumber(cursor, 0xFF) : -1;
            if (number < 0) {
                return null;
            }
            rank[index] = (byte) number;
        }
        return rank;
    }

    private static byte @Nullable [] version6(ByteCursor cursor) {
        int from = cursor.at;
        while (HexFormat.isHexDigit(cursor.peek()) || cursor.peek() == ':' || cursor.peek() == '.') {
            cursor.at++;
        }
        int length = cursor.at - from;
        if (length > MAX_IPV6_LENGTH) {
            return null;
        }
        String literal = new String(cursor.text, from, length, ISO_8859_1);
        byte[] address;
        try {
            address = Inet6Address.ofLiteral(literal).getAddress();
        } catch (IllegalArgumentException e) {
            return null;
        }
        ByteBuffer rank = ByteBuffer.allocate(IPV6_BYTES + 2).put((byte) IPV6_BYTES);
        if (address.length < IPV6_BYTES) {
            // The JDK gives ::ffff:1.2.3.4 as its last four bytes.
            rank.putLong(0).putInt(0xFFFF);
        }
        return rank.put(address).array();
    }

    /** Parses one to three digits. Returns -1 if there are none, or if their value exceeds {@code bound}. */
    private static int smallNumber(ByteCursor cursor, int bound) {
        int digits = cursor.digits();
        int number = digits >= 1 && digits <= 3 ? cursor.take(digits) : -1;
        return number <= bound ? number : -1;
    }
}
