package dev.sortie.server.api;

import dev.sortie.io.BulkInputStream;
import dev.sortie.runtime.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** The {@code Content-Digest} of a request (RFC 9530). {@code text} is the member that is checked, in a fixed spelling. */
record ContentDigest(String algorithm, String text) {
    static final String HEADER = "Content-Digest";

    /** The algorithms that the RFC does not deprecate, the preferred one first. */
    private static final List<String> ALGORITHMS = List.of("sha-256", "sha-512");

    private static final Pattern MEMBER = Pattern.compile("([a-z*][a-z0-9_.*-]*)=:([A-Za-z0-9+/]*)={0,2}:(;.*)?");

    /** Null without the header. One that cannot be checked is refused, as the sender relies on the check. */
    static @Nullable ContentDigest of(HttpServletRequest request) {
        List<String> fields = Collections.list(request.getHeaders(HEADER));
        if (fields.isEmpty()) {
            return null;
        }
        Map<String, String> members = new HashMap<>();
        for (String member : StringUtils.tokenizeToStringArray(String.join(",", fields), ",")) {
            Matcher parts = MEMBER.matcher(member);
            if (parts.matches()) {
                members.put(parts.group(1), parts.group(2));
            }
        }
        return ALGORITHMS.stream()
                .filter(members::containsKey)
                .map(algorithm -> new ContentDigest(algorithm, algorithm + "=" + members.get(algorithm)))
                .findFirst()
                .orElseThrow(() -> ErrorCode.MALFORMED_REQUEST.because(
                        "Content-Digest must be sha-256=:BASE64: or sha-512=:BASE64:, of the body as it is sent."));
    }

    /** A stream that throws in place of ending, if the body has another digest. */
    InputStream check(InputStream body) {
        MessageDigest digest = DigestUtils.getDigest(algorithm.toUpperCase(Locale.ROOT));
        return new BulkInputStream() {
            private @Nullable String actual;

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                int count = body.read(bytes, from, length);
                if (count >= 0) {
                    digest.update(bytes, from, count);
                    return count;
                }
                actual = actual != null
                        ? actual
                        : Base64.getEncoder().withoutPadding().encodeToString(digest.digest());
                if (!text.equals(algorithm + "=" + actual)) {
                    throw ErrorCode.DIGEST_MISMATCH.because(
                            "The body does not match its Content-Digest. Send it again.");
                }
                return count;
            }
        };
    }
}
