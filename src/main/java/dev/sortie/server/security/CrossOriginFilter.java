package dev.sortie.server.security;

import dev.sortie.runtime.error.ErrorCode;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Keeps a web page from calling a service without API keys through its visitor's browser. {@code Origin} reveals a
 * cross-site request, and {@code Host} reveals DNS rebinding.
 */
final class CrossOriginFilter extends OncePerRequestFilter {
    private static final Pattern LOOPBACK =
            Pattern.compile("(localhost|127(\\.[0-9]{1,3}){3}|\\[::1])(:[0-9]+)?", Pattern.CASE_INSENSITIVE);

    private final boolean anyHost;

    CrossOriginFilter(boolean anyHost) {
        this.anyHost = anyHost;
    }

    /** Goes by the text of {@code host}, and does not resolve it. */
    static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String host = request.getHeader(HttpHeaders.HOST);
        if (!anyHost && host != null && !isLoopback(host)) {
            throw ErrorCode.FORBIDDEN.because("Without API keys the Host must be localhost or a loopback address."
                    + " To use another name, set sortie.api-keys.NAME or sortie.allow-anonymous.");
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host)) {
            throw ErrorCode.FORBIDDEN.because("Without API keys, requests from pages of another Origin are refused."
                    + " A proxy must pass Host on unchanged: in nginx, set proxy_set_header Host $http_host.");
        }
        chain.doFilter(request, response);
    }
}
