package dev.sortie.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.util.StringUtils;
import org.springframework.web.util.WebUtils;

/**
 * Cookies that let a browser follow a plain link to one job's result, since a link cannot carry a key or a token.
 *
 * <p>A pass is {@code expiry.caller.HMAC(expiry, caller, owner, path)}. Nothing is stored. All replicas sign with one key,
 * which is no caller's, so that a pass outlasts a change of API keys. The download's response deletes the cookie from
 * the browser.
 */
public final class DownloadPasses {
    /** The link is followed at once. A minute allows for 30 s of clock skew between replicas. */
    static final Duration LIFETIME = Duration.ofMinutes(1);

    private static final String COOKIE = "sortie-pass";
    private static final String OWNER = "owner";
    private static final Pattern PASS = Pattern.compile("([0-9]{1,18})\\.((?:[0-9a-f]{2})++)\\.[0-9a-f]+");

    private final Supplier<byte[]> key;
    private final Predicate<String> isCaller;
    private final Clock clock;

    DownloadPasses(Supplier<byte[]> key, Predicate<String> isCaller, Clock clock) {
        this.key = key;
        this.isCaller = isCaller;
        this.clock = clock;
    }

    /** The cookie in answer to {@code /v1/jobs/ID/pass}, or empty if the service has no callers. */
    public Optional<ResponseCookie> issue(HttpServletRequest request) {
        String caller = request.getRemoteUser();
        if (caller == null) {
            return Optional.empty();
        }
        // A browser matches the path as it is spelled, so the id stays percent-encoded if it was.
        String path = StringUtils.applyRelativePath(request.getRequestURI(), "result");
        // Behind a proxy that terminates TLS, only the Origin header shows that the browser uses HTTPS.
        boolean secure = request.isSecure()
                || String.valueOf(request.getHeader(HttpHeaders.ORIGIN)).startsWith("https:");
        return Optional.of(ResponseCookie.from(COOKIE, pass(caller, request.getParameter(OWNER), path))
                .path(path)
                .maxAge(LIFETIME)
                .httpOnly(true)
                .secure(secure)
                .sameSite("Strict")
                .build());
    }

    /** A null {@code owner} is the caller. */
    String pass(String caller, @Nullable String owner, String path) {
        return pass(caller, owner, path, clock.instant().plus(LIFETIME).getEpochSecond());
    }

    private String pass(String caller, @Nullable String owner, String path, long expiry) {
        String open = expiry + "." + HexFormat.of().formatHex(caller.getBytes(UTF_8));
        String signed = String.join(" ", open, Objects.requireNonNullElse(owner, caller), path);
        return open + "." + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key.get()).hmacHex(signed);
    }

    /** Authenticates a request by its pass. Returns null unless the pass is valid for this job, path and method. */
    @Nullable
    Authentication admit(HttpServletRequest request) {
        Cookie cookie = WebUtils.getCookie(request, COOKIE);
        if (cookie == null || !List.of("GET", "HEAD").contains(request.getMethod())) {
            return null;
        }
        return callerOf(cookie.getValue(), request.getParameter(OWNER), request.getRequestURI())
                .map(caller -> new PreAuthenticatedAuthenticationToken(caller, null, List.of()))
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

    Optional<String> callerOf(String offered, @Nullable String owner, String path) {
        Matcher parts = PASS.matcher(offered);
        long expiry = parts.matches() ? Long.parseLong(parts.group(1)) : 0;
        if (expiry <= clock.instant().getEpochSecond()) {
            return Optional.empty();
        }
        String caller = new String(HexFormat.of().parseHex(parts.group(2)), UTF_8);
        boolean genuine =
                MessageDigest.isEqual(pass(caller, owner, path, expiry).getBytes(UTF_8), offered.getBytes(UTF_8));
        return genuine && isCaller.test(caller) ? Optional.of(caller) : Optional.empty();
    }
}
