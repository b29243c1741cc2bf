package dev.sortie.spelling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** IPv4 before IPv6, by address and then prefix length, which is the whole address if it is left out. */
public final class IpAddress {
    private static final Pattern ADDRESS = Pattern.compile(
            "(\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}|\\p{XDigit}{0,4}:[\\p{XDigit}:.]{1,44})(?:/(\\d{1,3}))?");
    private static final int IPV6_BYTES = 16;

    private IpAddress() {}

    /** Bytes in this order. */
    public static byte @Nullable [] rank(byte[] text, int from, int to) {
        Matcher parts = ADDRESS.matcher(new String(text, from, to - from, ISO_8859_1));
        if (!parts.matches()) {
            return null;
        }
        byte[] address;
        try {
            address = InetAddress.ofLiteral(parts.group(1)).getAddress();
        } catch (IllegalArgumentException e) {
            return null;
        }
        int length = parts.group(1).contains(":") ? IPV6_BYTES : address.length;
        int prefix = parts.start(2) < 0 ? length * Byte.SIZE : Integer.parseInt(parts.group(2));
        ByteBuffer rank = ByteBuffer.allocate(length + 2).put((byte) length);
        if (address.length < length) {
            // The JDK gives ::ffff:1.2.3.4 as its last four bytes.
            rank.putLong(0).putInt(0xFFFF);
        }
        return prefix > length * Byte.SIZE
                ? null
                : rank.put(address).put((byte) prefix).array();
    }
}
