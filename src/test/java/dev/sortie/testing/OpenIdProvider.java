package dev.sortie.testing;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.SecurityContext;
import jakarta.servlet.Filter;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpHeaders;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.server.authorization.client.InMemoryRegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClient;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.settings.AuthorizationServerSettings;
import org.springframework.security.oauth2.server.authorization.token.JwtEncodingContext;
import org.springframework.security.oauth2.server.authorization.token.OAuth2TokenCustomizer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.DispatcherServlet;
import tools.jackson.databind.json.JsonMapper;

/** Spring Authorization Server on loopback, in this process. Its tokens come from the client credentials grant. */
public final class OpenIdProvider implements AutoCloseable {
    public static final String AUDIENCE = "sortie";

    private static final String CLIENT = "tests";
    private static final String CLIENT_SECRET = "the-secret-of-the-tests";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private static OpenIdProvider shared;

    private final int port = Ports.reserve();
    private final AtomicInteger keyFetches = new AtomicInteger();
    private volatile JWKSet keys = newKeys();
    private volatile Consumer<JwtEncodingContext> nextToken;
    private AnnotationConfigServletWebServerApplicationContext context;

    /** A running provider that tests neither stop nor change. */
    public static synchronized OpenIdProvider shared() {
        if (shared == null) {
            shared = new OpenIdProvider().start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Starts it, again on the same port and with the same key if it has run before. */
    public OpenIdProvider start() {
        context = new AnnotationConfigServletWebServerApplicationContext();
        context.registerBean(Beans.class, this);
        context.refresh();
        return this;
    }

    public String issuer() {
        return "http://127.0.0.1:" + port;
    }

    /** Makes {@code service} accept its tokens, from the next start on. */
    public Service trustedBy(Service service) {
        return service.with("sortie.oidc.issuer", issuer()).with("sortie.oidc.audience", AUDIENCE);
    }

    public String token(String subject) {
        return token(subject, _ -> {});
    }

    public String expiredToken(String subject) {
        Instant expiry = Instant.now().minus(Duration.ofMinutes(2));
        return token(
                subject,
                token -> token.getClaims()
                        .issuedAt(expiry.minusSeconds(60))
                        .notBefore(expiry.minusSeconds(60))
                        .expiresAt(expiry));
    }

    /** A token for Sortie, to which {@code change} is applied before it is signed. */
    public synchronized String token(String subject, Consumer<JwtEncodingContext> change) {
        nextToken = token -> {
            token.getClaims()
                    .subject(subject)
                    .audience(List.of(AUDIENCE))
                    .expiresAt(Instant.now().plus(Duration.ofHours(1)));
            change.accept(token);
        };
        HttpRequest request = HttpRequest.newBuilder(URI.create(issuer() + "/oauth2/token"))
                .header("Authorization", "Basic " + HttpHeaders.encodeBasicAuth(CLIENT, CLIENT_SECRET, null))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString("grant_type=client_credentials"))
                .build();
        String answer = HTTP.sendAsync(request, BodyHandlers.ofString()).join().body();
        return JsonMapper.shared().readTree(answer).required("access_token").asString();
    }

    /** Replaces its signing key. */
    public void changeKey() {
        keys = newKeys();
    }

    /** How often its public keys have been fetched. */
    public int keyFetches() {
        return keyFetches.get();
    }

    private static JWKSet newKeys() {
        try {
            return new JWKSet(
                    new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate());
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        if (context != null) {
            context.close();
        }
    }

    @EnableWebSecurity
    record Beans(OpenIdProvider provider) {
        @Bean
        TomcatServletWebServerFactory tomcat() {
            TomcatServletWebServerFactory tomcat = new TomcatServletWebServerFactory(provider.port);
            tomcat.setAddress(InetAddress.getLoopbackAddress());
            return tomcat;
        }

        @Bean
        DispatcherServlet dispatcherServlet() {
            return new DispatcherServlet();
        }

        @Bean
        FilterRegistrationBean<Filter> counter() {
            FilterRegistrationBean<Filter> counter = new FilterRegistrationBean<>((request, response, chain) -> {
                provider.keyFetches.incrementAndGet();
                chain.doFilter(request, response);
            });
            counter.addUrlPatterns("/oauth2/jwks");
            counter.setOrder(Integer.MIN_VALUE);
            return counter;
        }

        @Bean
        SecurityFilterChain chain(HttpSecurity http) {
            return http.oauth2AuthorizationServer(server -> server.oidc(Customizer.withDefaults()))
                    .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .build();
        }

        @Bean
        AuthorizationServerSettings settings() {
            return AuthorizationServerSettings.builder()
                    .issuer(provider.issuer())
                    .build();
        }

        @Bean
        PasswordEncoder quickEncoder() {
            return new BCryptPasswordEncoder(4);
        }

        @Bean
        RegisteredClientRepository clients(PasswordEncoder encoder) {
            return new InMemoryRegisteredClientRepository(RegisteredClient.withId(CLIENT)
                    .clientId(CLIENT)
                    .clientSecret(encoder.encode(CLIENT_SECRET))
                    .authorizationGrantType(AuthorizationGrantType.CLIENT_CREDENTIALS)
                    .build());
        }

        @Bean
        JWKSource<SecurityContext> keys() {
            return (selector, _) -> selector.select(provider.keys);
        }

        @Bean
        JwtDecoder decoder(JWKSource<SecurityContext> keys) {
            return NimbusJwtDecoder.withJwkSource(keys).build();
        }

        @Bean
        OAuth2TokenCustomizer<JwtEncodingContext> customizer() {
            return token -> provider.nextToken.accept(token);
        }
    }
}
