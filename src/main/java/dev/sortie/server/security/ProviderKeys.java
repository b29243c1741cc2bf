package dev.sortie.server.security;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import dev.sortie.runtime.error.Problem;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The signing keys of an OpenID provider, fetched when the first token needs them. Thread-safe.
 *
 * <p>Spring's own source fetches the keys again for every token with an unknown key id, which anyone can send, and drops
 * them when the provider is down.
 */
final class ProviderKeys implements JWKSource<SecurityContext> {
    private static final Logger LOG = LoggerFactory.getLogger(ProviderKeys.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;

    /** How long a key that the provider has withdrawn may still be accepted. */
    private static final Duration CACHE_TIME = Duration.ofMinutes(5);

    /** How long the keys are kept if they cannot be fetched again. */
    private static final Duration OUTAGE_TIME = Duration.ofHours(1);

    /** Nimbus allows two fetches in this time. */
    private static final Duration RATE_INTERVAL = Duration.ofSeconds(2);

    private final Discovery discovery;
    private final JWKSource<SecurityContext> cached;

    ProviderKeys(String issuer) {
        discovery = new Discovery(issuer);
        cached = JWKSourceBuilder.create(discovery)
                .cache(CACHE_TIME.toMillis(), TIMEOUT.multipliedBy(2).toMillis())
                .refreshAheadCache(false)
                .rateLimited(RATE_INTERVAL.toMillis())
                .outageTolerant(OUTAGE_TIME.toMillis())
                .build();
    }

    /** Returns no key if the provider has no such key, and throws if the provider cannot say. */
    @Override
    public List<JWK> get(JWKSelector selector, @Nullable SecurityContext context) throws KeySourceException {
        List<JWK> keys;
        try {
            keys = cached.get(selector, context);
        } catch (RateLimitReachedException justFetched) {
            keys = List.of();
        }
        if (keys.isEmpty() && discovery.isFailing()) {
            throw new KeySourceException("The provider's keys cannot be fetched");
        }
        return keys;
    }

    /** Finds the keys by OpenID Connect Discovery, and logs when that starts and stops failing. */
    private static final class Discovery implements JWKSetSource<SecurityContext> {
        private final String issuer;
        private final ResourceRetriever http =
                new DefaultResourceRetriever((int) TIMEOUT.toMillis(), (int) TIMEOUT.toMillis(), MAX_DOCUMENT_BYTES);
        private final AtomicBoolean failing = new AtomicBoolean();

        Discovery(String issuer) {
            this.issuer = issuer;
        }

        boolean isFailing() {
            return failing.get();
        }

        @Override
        public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator refresh, long now, @Nullable SecurityContext context)
                throws KeySourceException {
            try {
                JWKSet keys = JWKSet.parse(fetch(keysUrl()));
                if (failing.getAndSet(false)) {
                    LOG.info("The keys of the OpenID provider {} have been fetched.", issuer);
                }
                return keys;
            } catch (IOException | ParseException e) {
                if (!failing.getAndSet(true)) {
                    LOG.warn("The keys of the OpenID provider {} cannot be fetched: {}", issuer, e.toString());
                }
                throw new JWKSetUnavailableException(e.getMessage(), e);
            }
        }

        private String keysUrl() throws IOException, ParseException {
            Map<String, Object> metadata = fetch(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration");
            String stated = String.valueOf(metadata.get("issuer"));
            if (!stated.equals(issuer)) {
                throw new IOException(
                        "It calls itself " + Problem.quote(stated) + ", which sortie.oidc.issuer must equal.");
            }
            String url = String.valueOf(metadata.get("jwks_uri"));
            if (!OidcSettings.isTrustworthy(url)) {
                throw new IOException("Its jwks_uri is not an https:// URL.");
            }
            return url;
        }

        private Map<String, Object> fetch(String url) throws IOException, ParseException {
            return JSONObjectUtils.parse(
                    http.retrieveResource(URI.create(url).toURL()).getContent());
        }

        @Override
        public void close() {
            // No connection stays open.
        }
    }
}
