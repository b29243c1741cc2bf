package dev.sortie.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.util.StringUtils;
import org.springframework.web.util.WebUtils;

/**
 * Cookies that let a browser follow a plain link to one job's result, since a link cannot carry an API key.
 *
 * <p>A pass is {@code expiry + "." + HMAC(owner's key, expiry + " " + path)}. Nothing is stored, any replica can verify a
 * pass, and removing the key revokes it. The download's response deletes the cookie from the browser.
 */
public final class DownloadPasses {
    /** The link is followed at once. A minute allows for 30 s of clock skew between replicas. */
    static final Duration LIFETIME = Duration.ofMinutes(1);

    private static final String COOKIE = "sortie-pass";
    private static final Pattern PASS = Pattern.compile("([0-9]{1,18})\\.[0-9a-f]+");

    private final ApiKeys keys;
    private final Clock clock;

    DownloadPasses(ApiKeys keys, Clock clock) {
        this.keys = keys;
        this.clock = clock;
    }

    /** The cookie in answer to {@code /v1/jobs/ID/pass}, or empty if the service has no API keys. */
    public Optional<ResponseCookie> issue(HttpServletRequest request) {
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        // A browser matches the path as it is spelled, so the id stays percent-encoded if it was.
        String path = StringUtils.applyRelativePath(request.getRequestURI(), "result");
        // Behind a proxy that terminates TLS, only the Origin header shows that the browser uses HTTPS.
        boolean secure = request.isSecure()
                || String.valueOf(request.getHeader(HttpHeaders.ORIGIN)).startsWith("https:");
        return Optional.of(ResponseCookie.from(COOKIE, pass(request.getRemoteUser(), path))
                .path(path)
                .maxAge(LIFETIME)
                .httpOnly(true)
                .secure(secure)
                .sameSite("Strict")
                .build());
    }

    String pass(String owner, String path) {
        return pass(owner, path, clock.instant().plus(LIFETIME).getEpochSecond());
    }

    private String pass(String owner, String path, long expiry) {
        return expiry + "." + keys.sign(owner, expiry + " " + path);
    }

    /** Authenticates a request by its pass. Returns null unless the pass is valid for this path and method. */
    @Nullable
    Authentication admit(HttpServletRequest request) {
        Cookie cookie = WebUtils.getCookie(request, COOKIE);
        if (cookie == null || !List.of("GET", "HEAD").contains(request.getMethod())) {
            return null;
        }
        return ownerOf(cookie.getValue(), request.getRequestURI())
                .map(owner -> new PreAuthenticatedAuthenticationToken(owner, null, List.of()))
                .orElse(null);
    }

    /** Tells the browser to delete the pass, if the request carried one. */
    void withdraw(HttpServletRequest request, HttpServletResponse response) {
        if (WebUtils.getCookie(request, COOKIE) != null) {
            String path = request.getRequestURI();
            ResponseCookie expired =
                    ResponseCookie.from(COOKIE).path(path).maxAge(0).build();
            response.addHeader(HttpHeaders.SET_COOKIE, expired.toString());
        }
    }

    Optional<String> ownerOf(String offered, String path) {
        Matcher parts = PASS.matcher(offered);
        long expiry = parts.matches() ? Long.parseLong(parts.group(1)) : 0;
        if (expiry <= clock.instant().getEpochSecond()) {
            return Optional.empty();
        }
        return keys.owners().stream()
                .filter(owner ->
                        MessageDigest.isEqual(pass(owner, path, expiry).getBytes(UTF_8), offered.getBytes(UTF_8)))
                .findFirst();
    }
}
