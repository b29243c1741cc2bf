package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.Inet6Address;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** IPv4 before IPv6, by address and then prefix length, which is the whole address if it is left out. */
public final class IpAddress {
    private static final int IPV4_BYTES = 4;
    private static final int IPV6_BYTES = 16;
    private static final int MAX_IPV6_LENGTH = 49;

    private IpAddress() {}

    /** Bytes in this order: the length of the address, the address, and the length of the prefix. */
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

    /** Four numbers with dots. The JDK would take shorter forms too, and five times as long. */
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
        byte[] address;
        try {
            int length = cursor.at - from;
            if (length > MAX_IPV6_LENGTH) {
                return null;
            }
            address = Inet6Address.ofLiteral(new String(cursor.text, from, length, ISO_8859_1))
                    .getAddress();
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

    /** One to three digits, or -1 if there are none or they pass the bound. */
    private static int smallNumber(ByteCursor cursor, int bound) {
        int digits = cursor.digits();
        int number = digits >= 1 && digits <= 3 ? cursor.take(digits) : -1;
        return number <= bound ? number : -1;
    }
}
