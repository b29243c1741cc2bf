package dev.sortie.server.security;

import static org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher.pathPattern;

import dev.sortie.cluster.peer.ClusterSecret;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.server.config.Callers;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.Authentication;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.authentication.AuthenticationFilter;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.security.web.context.SecurityContextHolderFilter;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.util.matcher.NegatedRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatchers;
import org.springframework.util.function.SingletonSupplier;

/** Configures Spring Security. A rejection is thrown as an exception, which {@code ErrorFilter} turns into the response. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(OidcSettings.class)
class SecurityConfig {
    private static final Pattern BEARER = Pattern.compile("Bearer +(\\S+)", Pattern.CASE_INSENSITIVE);
    private static final int PASS_KEY_BYTES = 32;

    @Bean(initMethod = "start")
    KeyRing keyRing(Environment environment) {
        return new KeyRing(environment);
    }

    @Bean
    Callers callers(KeyRing ring) {
        return ring.callers();
    }

    @Bean
    BearerCredentials bearerCredentials(KeyRing ring, OidcSettings oidc) {
        return new BearerCredentials(ring, oidc.isSet() ? new Tokens(oidc) : null);
    }

    /** Replicas share a secret to sign passes with. Deriving a key from it is slow by design, and waits for the first pass. */
    @Bean
    DownloadPasses downloadPasses(BearerCredentials credentials, Environment environment) {
        String shared = Binder.get(environment)
                .bind("sortie.cluster.secret", String.class)
                .orElseGet(() -> "");
        Supplier<byte[]> key = SingletonSupplier.of(() -> shared.isEmpty()
                ? KeyGenerators.secureRandom(PASS_KEY_BYTES).generateKey()
                : new ClusterSecret(shared).keyFor("download pass"));
        return new DownloadPasses(key, credentials::knows, Clock.systemUTC());
    }

    /** The error filter is part of this chain, because a separate management port gets no other filter. */
    @Bean
    SecurityFilterChain chain(
            HttpSecurity http,
            Callers callers,
            BearerCredentials credentials,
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

        if (callers.isEmpty()) {
            Filter crossOrigin = new CrossOriginFilter(BindAddressGuard.allowsAnonymous(environment));
            return http.addFilterBefore(crossOrigin, AnonymousAuthenticationFilter.class)
                    .build();
        }
        RequestMatcher open = openPaths(environment);
        AuthenticationFilter bearer = new AuthenticationFilter(
                credentials,
                request -> request.getHeader(HttpHeaders.AUTHORIZATION) == null
                        ? passes.admit(request)
                        : offeredCredential(request));
        bearer.setRequestMatcher(new NegatedRequestMatcher(open));
        bearer.setSuccessHandler((request, response, _) -> passes.withdraw(request, response));
        bearer.setFailureHandler((_, response, failure) ->
                refuse(response, "Bearer error=\"invalid_token\"", String.valueOf(failure.getMessage())));
        return http.addFilterBefore(bearer, AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(paths ->
                        paths.requestMatchers(open).permitAll().anyRequest().authenticated())
                .exceptionHandling(failures -> failures.authenticationEntryPoint(
                        (_, response, _) -> refuse(response, "Bearer", credentials.demand())))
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

    private static @Nullable Authentication offeredCredential(HttpServletRequest request) {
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
