package dev.sortie.server.connection;

import dev.sortie.cluster.Cluster;
import dev.sortie.runtime.caller.CallerCounts;
import dev.sortie.runtime.caller.FairShare;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.thread.RequestContext;
import dev.sortie.server.metrics.CallerMetrics;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Runs a request in its caller's {@link RequestContext}, unless the caller has its {@link FairShare} of the connections already.
 * It comes after Spring Security, which has named the caller.
 */
@Component(CallerFilter.BEAN_NAME)
public final class CallerFilter extends OncePerRequestFilter {
    public static final String BEAN_NAME = "callerFilter";

    private static final String CALLER = CallerFilter.class.getName() + ".caller";

    private final ApiConnections connections;
    private final CallerCounts requests;
    private final CallerMetrics metrics;

    CallerFilter(ApiConnections connections, Cluster cluster, CallerMetrics metrics) {
        this.connections = connections;
        this.requests = cluster.usage().requests();
        this.metrics = metrics;
    }

    /** The caller, for the filters before this one. It is null if the request was refused before it got here. */
    public static @Nullable String callerOf(HttpServletRequest request) {
        return (String) request.getAttribute(CALLER);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String caller = Objects.requireNonNullElse(request.getRemoteUser(), "");
        request.setAttribute(CALLER, caller);
        if (!request.getServletPath().startsWith("/v1/")) {
            chain.doFilter(request, response);
            return;
        }
        metrics.countRequest(caller);
        long earlier = requests.add(caller, 1) - 1;
        connections.addRequests(1);
        try (RequestContext _ = RequestContext.forCaller(caller)) {
            if (!caller.isEmpty() && !FairShare.allowsMore(earlier, connections.free())) {
                throw ErrorCode.BUSY.because(
                        "You have " + earlier
                                + " requests under way on this replica, and its other connections are kept for other callers. Try again shortly.");
            }
            chain.doFilter(request, response);
        } finally {
            connections.addRequests(-1);
            requests.add(caller, -1);
        }
    }
}
