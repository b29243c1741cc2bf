package dev.sortie.server.security;

import static dev.sortie.server.config.BadSettingException.require;

import java.net.URI;
import java.net.URISyntaxException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/**
 * The settings under {@code sortie.oidc}. An empty value is not set, which is how Compose passes a missing variable.
 *
 * @param issuer the provider's URL, exactly as its tokens have it in {@code iss}
 * @param audience what a token must have in {@code aud}
 * @param callerClaim the claim that names the caller
 */
@ConfigurationProperties(OidcSettings.PREFIX)
record OidcSettings(
        @DefaultValue("") String issuer,
        @DefaultValue("") String audience,
        @DefaultValue("") String callerClaim) {
    static final String PREFIX = "sortie.oidc";

    OidcSettings {
        issuer = issuer.strip();
        audience = audience.strip();
        callerClaim = callerClaim.isBlank() ? "sub" : callerClaim.strip();
        require(
                issuer.isEmpty() == audience.isEmpty(),
                "Set both sortie.oidc.issuer and sortie.oidc.audience, or neither. The audience keeps out the tokens"
                        + " that the provider has issued for other services.");
        require(
                issuer.isEmpty() || (isTrustworthy(issuer) && issuer.matches("[^?#]+")),
                "sortie.oidc.issuer must be an https:// URL with no user or query. http:// is only for loopback.");
    }

    static OidcSettings of(Environment environment) {
        return Binder.get(environment).bindOrCreate(PREFIX, OidcSettings.class);
    }

    boolean isSet() {
        return !issuer.isEmpty();
    }

    /** Whether signing keys may be fetched from {@code url}. Whoever could alter them on their way could be any caller. */
    static boolean isTrustworthy(String url) {
        try {
            URI uri = new URI(url);
            return uri.getHost() != null
                    && uri.getUserInfo() == null
                    && ("https".equals(uri.getScheme())
                            || ("http".equals(uri.getScheme()) && CrossOriginFilter.isLoopback(uri.getHost())));
        } catch (URISyntaxException _) {
            return false;
        }
    }
}
