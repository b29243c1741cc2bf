package dev.sortie.server.security;

import static org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher.pathPattern;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.server.config.Callers;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.authentication.AuthenticationFilter;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.security.web.context.SecurityContextHolderFilter;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.util.matcher.NegatedRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatchers;

/** Configures Spring Security. A rejection is thrown as an exception, which {@code ErrorFilter} turns into the response. */
@Configuration(proxyBeanMethods = false)
class SecurityConfig {
    private static final Pattern BEARER = Pattern.compile("Bearer +(\\S+)", Pattern.CASE_INSENSITIVE);

    @Bean
    ApiKeys apiKeys(Environment environment) {
        return new ApiKeys(environment);
    }

    @Bean
    Callers callers(ApiKeys keys) {
        return new Callers(keys.owners());
    }

    @Bean
    DownloadPasses downloadPasses(ApiKeys keys) {
        return new DownloadPasses(keys, Clock.systemUTC());
    }

    /** The error filter is part of this chain, because a separate management port gets no other filter. */
    @Bean
    SecurityFilterChain chain(
            HttpSecurity http,
            ApiKeys keys,
            DownloadPasses passes,
            Environment environment,
            @Qualifier("errorFilter") Filter errorFilter) {
        // CSRF would parse the body as a form, and the headers' filter would wrap the output.
        http.csrf(AbstractHttpConfigurer::disable)
                .headers(AbstractHttpConfigurer::disable)
                .sessionManagement(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable);
        http.addFilterBefore(errorFilter, SecurityContextHolderFilter.class);
        http.addFilterAfter(new ResponseHeadersFilter(), SecurityContextHolderFilter.class);

        if (keys.isEmpty()) {
            Filter crossOrigin = new CrossOriginFilter(BindAddressGuard.allowsAnonymous(environment));
            return http.addFilterBefore(crossOrigin, AnonymousAuthenticationFilter.class)
                    .build();
        }
        RequestMatcher open = openPaths(environment);
        AuthenticationFilter bearer = new AuthenticationFilter(
                (AuthenticationManager) offer -> offer.isAuthenticated() ? offer : keys.authenticate(offer),
                request -> request.getHeader(HttpHeaders.AUTHORIZATION) == null
                        ? passes.admit(request)
                        : offeredKey(request));
        bearer.setRequestMatcher(new NegatedRequestMatcher(open));
        bearer.setSuccessHandler((request, response, _) -> passes.withdraw(request, response));
        bearer.setFailureHandler((_, response, _) ->
                refuse(response, "Bearer error=\"invalid_token\"", "The API key is not one of this service's."));
        return http.addFilterBefore(bearer, AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(paths ->
                        paths.requestMatchers(open).permitAll().anyRequest().authenticated())
                .exceptionHandling(failures -> failures.authenticationEntryPoint((_, response, _) ->
                        refuse(response, "Bearer", "Send an API key in the header Authorization: Bearer KEY.")))
                .build();
    }

    private static RequestMatcher openPaths(Environment environment) {
        boolean separate = ManagementPortType.get(environment) == ManagementPortType.DIFFERENT;
        RequestMatcher onManagementPort = request -> separate
                && request.getLocalPort() == environment.getProperty("local.management.port", Integer.class, -1);
        return RequestMatchers.anyOf(
                pathPattern("/"),
                pathPattern("/console/**"),
                pathPattern("/webjars/**"),
                pathPattern("/openapi.yaml"),
                pathPattern("/actuator/health/**"),
                RequestMatchers.allOf(pathPattern("/actuator/prometheus"), onManagementPort));
    }

    private static @Nullable Authentication offeredKey(HttpServletRequest request) {
        Matcher bearer = BEARER.matcher(String.valueOf(request.getHeader(HttpHeaders.AUTHORIZATION)));
        return bearer.matches() ? new PreAuthenticatedAuthenticationToken("", bearer.group(1)) : null;
    }

    private static void refuse(HttpServletResponse response, String challenge, String detail) {
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, challenge);
        throw ErrorCode.UNAUTHORIZED.because(detail);
    }

    @Bean
    HttpFirewall firewall() {
        return new PathFirewall();
    }

    @Bean
    SecurityObservationSettings securityObservations() {
        return SecurityObservationSettings.noObservations();
    }
}
