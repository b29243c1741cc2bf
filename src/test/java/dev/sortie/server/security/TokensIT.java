package dev.sortie.server.security;

import static dev.sortie.server.security.EndpointAccessIT.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.OpenIdProvider;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.security.oauth2.server.authorization.token.JwtEncodingContext;

/** A service whose only callers have tokens, and whose provider is down when it starts. */
@Timeout(120)
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TokensIT {
    private static final String KEY = "the-key-that-comes-later";
    private static final OpenIdProvider PROVIDER = new OpenIdProvider();

    @TempDir
    static Path secrets;

    private static Service service;
    private static Client client;
    private static String early;

    @BeforeAll
    static void start() throws IOException {
        PROVIDER.start();
        early = token(_ -> {});
        PROVIDER.close();
        service = PROVIDER.trustedBy(Service.prepare().withLake())
                .with("sortie.stores.lake.readers", "later")
                .with("sortie.stores.lake.writers", "")
                .with("spring.config.import", "configtree:" + secrets + "/")
                .withVariable("SORTIE_OIDC_CALLER_CLAIM", "email");
        service.restart();
        client = service.client();
    }

    @AfterAll
    static void stop() throws IOException {
        PROVIDER.close();
        service.close();
        assertThat(service.log()).doesNotContain(KEY, "eyJ", "\tat ", " ERROR ", "password");
    }

    private static String token(Consumer<JwtEncodingContext> change) {
        return PROVIDER.token("7", token -> {
            token.getClaims().claim("email", "zoë@example.test");
            change.accept(token);
        });
    }

    private static Response callWith(String credential) {
        return client.get("/v1/jobs", as(credential));
    }

    @Test
    @Order(1)
    void aProviderThatIsDownHoldsUpOnlyTokens() throws IOException {
        callWith("").expect(401);
        for (int call = 0; call < 5; call++) {
            callWith(early).expectProblem(503, "provider-unavailable");
        }
        callWith(KEY).expect(401);
        new SecretVolume(secrets).write(Map.of("later", KEY));
        await().until(() -> callWith(KEY).status() == 200);
        client.get("/v1/stores/lake/", as(KEY)).expect(200);
        assertThat(service.log()).containsOnlyOnce("cannot be fetched");

        PROVIDER.start();
        await().until(() -> callWith(early).status(), status -> status != 503);
        callWith(early).expect(200);
        PROVIDER.close();
        callWith(early).expect(200);
        PROVIDER.start();
    }

    @Test
    void theClaimNamesTheCaller() {
        String[] caller = as(token(token -> token.getJwsHeader().type("at+jwt")));
        assertThat(client.put("/v1/jobs/mine", "b\na\n", caller)
                        .expect(201)
                        .json()
                        .get("owner")
                        .asString())
                .isEqualTo("oidc:zoë@example.test");
        client.get("/v1/stores/lake/", caller).expect(404);
    }

    @Test
    void aRefusalSaysWhy() {
        Map<String, Consumer<JwtEncodingContext>> faults = Map.of(
                "claim email",
                token -> token.getClaims().claims(claims -> claims.remove("email")),
                "without spaces",
                token -> token.getClaims().claim("email", "a\nb"),
                "a caller's name",
                token -> token.getClaims().claim("email", List.of("a")),
                "not verified",
                token -> token.getClaims().claim("email_verified", false),
                "aud claim",
                token -> token.getClaims().claims(claims -> claims.remove("aud")),
                "exp",
                token -> token.getClaims().claims(claims -> claims.remove("exp")),
                "before",
                token -> token.getClaims().notBefore(Instant.now().plusSeconds(600)),
                "typ",
                token -> token.getJwsHeader().type("logout+jwt"));
        faults.forEach((reason, fault) ->
                assertThat(callWith(token(fault)).expect(401).detail()).contains(reason));
        assertThat(callWith(PROVIDER.expiredToken("7")).expect(401).detail()).contains("expired");
    }

    @Test
    void aTokenWithoutAGoodSignatureIsRefusedAndSparesTheProvider() {
        String good = token(_ -> {});
        String claims = good.substring(good.indexOf('.'), good.lastIndexOf('.') + 1);
        callWith(encoded("{\"alg\":\"none\"}") + claims).expect(401);
        callWith(encoded("{\"alg\":\"HS256\"}") + claims + "AAAA").expect(401);
        callWith(good.substring(0, good.lastIndexOf('.') + 1) + "AAAA").expect(401);

        int before = PROVIDER.keyFetches();
        for (int id = 0; id < 100; id++) {
            callWith(encoded("{\"alg\":\"RS256\",\"kid\":\"" + id + "\"}") + claims + "AAAA")
                    .expect(401);
        }
        assertThat(PROVIDER.keyFetches() - before).isLessThan(50);
    }

    private static String encoded(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void followsTheProvidersKeys() {
        String old = token(_ -> {});
        PROVIDER.changeKey();
        String fresh = token(_ -> {});
        await().until(() -> callWith(fresh).status() == 200);
        callWith(old).expect(401);
    }

    @Test
    void aProviderThatIsSilentOrHasAnotherNameIsUnavailable() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (String issuer : List.of("http://127.0.0.1:" + silent.getLocalPort(), PROVIDER.issuer() + "/")) {
                Tokens tokens = new Tokens(new OidcSettings(issuer, OpenIdProvider.AUDIENCE, ""));
                assertThatThrownBy(() -> tokens.callerOf(early)).hasMessage("PROVIDER_UNAVAILABLE");
            }
        }
    }

    /** The guard binds no port, so the address that is kept for documentation is never used. */
    @Test
    void tokensAloneAllowAnyAddress() {
        Map<String, Object> settings = new HashMap<>(Map.of("server.address", "192.0.2.1"));
        ThrowingCallable guard = () -> {
            try (GenericApplicationContext context = new GenericApplicationContext()) {
                context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("settings", settings));
                new BindAddressGuard().initialize(context);
            }
        };
        assertThatThrownBy(guard).hasMessageContaining("not a loopback address");
        settings.putAll(Map.of("sortie.oidc.issuer", PROVIDER.issuer(), "sortie.oidc.audience", "sortie"));
        assertThatCode(guard).doesNotThrowAnyException();
    }
}
