package dev.sortie.server.connection;

import dev.sortie.runtime.thread.RequestContext;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Runs a request in its caller's {@link RequestContext}. It comes after Spring Security, which has named the caller. */
@Component
public final class CallerFilter extends OncePerRequestFilter {
    private static final String CALLER = CallerFilter.class.getName() + ".caller";

    /** The caller, for the filters before this one. It is null if the request was refused before it got here. */
    public static @Nullable String callerOf(HttpServletRequest request) {
        return (String) request.getAttribute(CALLER);
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String caller = Objects.requireNonNullElse(request.getRemoteUser(), "");
        request.setAttribute(CALLER, caller);
        try (RequestContext _ = RequestContext.forCaller(caller)) {
            chain.doFilter(request, response);
        }
    }
}
