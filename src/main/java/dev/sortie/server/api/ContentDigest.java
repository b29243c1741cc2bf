package dev.sortie.server.api;

import dev.sortie.runtime.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Parses the {@code Content-Digest} of a request (RFC 9530). */
final class ContentDigest {
    /** A member with one of the two algorithms that the RFC does not deprecate, and with a value of the right length. */
    private static final Pattern MEMBER =
            Pattern.compile("(?:(sha-256)=:([A-Za-z0-9+/]{43})|(sha-512)=:([A-Za-z0-9+/]{86}))={0,2}:(?:;.*)?");

    private ContentDigest() {}

    /**
     * The digest to check, as {@link DigestStream} writes it, or null without the header. Of two, it is the SHA-256. A
     * header that cannot be checked is refused, as the sender relies on the check.
     */
    static @Nullable String of(HttpServletRequest request) {
        List<String> fields = Collections.list(request.getHeaders("Content-Digest"));
        if (fields.isEmpty()) {
            return null;
        }
        return Stream.of(StringUtils.tokenizeToStringArray(String.join(",", fields), ","))
                .map(MEMBER::matcher)
                .filter(Matcher::matches)
                .map(member -> member.replaceFirst("$1$3=$2$4"))
                .min(Comparator.naturalOrder())
                .orElseThrow(() -> ErrorCode.MALFORMED_REQUEST.because(
                        "Content-Digest must be sha-256=:BASE64: or sha-512=:BASE64:, of the body as it is sent."
                                + " openssl dgst -sha256 -binary FILE | base64 gives the value."));
    }
}
