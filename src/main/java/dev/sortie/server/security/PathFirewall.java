package dev.sortie.server.security;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;
import org.springframework.security.web.firewall.FirewalledRequest;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.StrictHttpFirewall;

/**
 * Strict only about paths, which decide access. Bad methods, headers and parameters get clearer errors later.
 *
 * <p>The name of a store's directory may hold an encoded percent sign or semicolon: {@code split-by} writes {@code
 * c=a%2Fb/}. Such a path is decoded once, and must still have no dot segment, encoded slash or backslash.
 */
final class PathFirewall implements HttpFirewall {
    private final StrictHttpFirewall usual = strict();
    private final StrictHttpFirewall forStores = strict();

    PathFirewall() {
        forStores.getEncodedUrlBlocklist().removeAll(Set.of("%25", "%3b", "%3B"));
        forStores.getDecodedUrlBlocklist().removeIf(text -> text.contains("%") || text.equals(";"));
    }

    private static StrictHttpFirewall strict() {
        StrictHttpFirewall firewall = new StrictHttpFirewall();
        firewall.setUnsafeAllowAnyHttpMethod(true);
        firewall.setAllowedHeaderValues(_ -> true);
        firewall.setAllowedParameterNames(_ -> true);
        return firewall;
    }

    @Override
    public FirewalledRequest getFirewalledRequest(HttpServletRequest request) {
        boolean inStore = request.getRequestURI().startsWith(request.getContextPath() + "/v1/stores/");
        return (inStore ? forStores : usual).getFirewalledRequest(request);
    }

    @Override
    public HttpServletResponse getFirewalledResponse(HttpServletResponse response) {
        return usual.getFirewalledResponse(response);
    }
}
