package dev.sortie.server.security;

import com.nimbusds.jose.KeySourceException;
import dev.sortie.job.request.CallerNames;
import dev.sortie.runtime.error.ErrorCode;
import java.util.List;
import java.util.stream.Collectors;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;
import org.springframework.security.oauth2.jwt.JwtValidationException;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthenticationToken;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationProvider;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;

/** Verifies the tokens of the OpenID provider, and names their callers. Thread-safe. */
final class Tokens {
    private final String callerClaim;
    private final JwtAuthenticationProvider verifier;

    Tokens(OidcSettings settings) {
        callerClaim = settings.callerClaim();
        verifier = new JwtAuthenticationProvider(decoder(settings));
        verifier.setJwtAuthenticationConverter(JwtAuthenticationToken::new);
    }

    private static JwtDecoder decoder(OidcSettings settings) {
        // These are the algorithms with a public key: RSA and ECDSA.
        NimbusJwtDecoder decoder = NimbusJwtDecoder.withJwkSource(new ProviderKeys(settings.issuer()))
                .jwsAlgorithms(algorithms -> algorithms.addAll(List.of(SignatureAlgorithm.values())))
                .build();
        JwtTimestampValidator times = new JwtTimestampValidator();
        times.setAllowEmptyExpiryClaim(false);
        // RFC 9068 gives access tokens a type of their own, which only some providers use.
        JwtTypeValidator type = new JwtTypeValidator("JWT", "at+jwt", "application/at+jwt");
        type.setAllowEmpty(true);
        decoder.setJwtValidator(JwtValidators.createDefaultWithValidators(List.of(
                times,
                type,
                new JwtIssuerValidator(settings.issuer()),
                new JwtAudienceValidator(settings.audience()))));
        return decoder;
    }

    /** Throws {@link BadCredentialsException} with a message for the caller, which quotes nothing secret. */
    String callerOf(String token) {
        Jwt jwt = verify(token);
        Object claim = jwt.getClaims().get(callerClaim);
        String caller = CallerNames.TOKEN_PREFIX + (claim instanceof String || claim instanceof Long ? claim : "");
        if (!CallerNames.isValid(caller)) {
            throw new BadCredentialsException(
                    "The token's claim " + callerClaim + " must give a caller's name, of " + CallerNames.RULE + ".");
        }
        // Many providers let their users enter any address.
        if (callerClaim.equals("email") && "false".equals(jwt.getClaimAsString("email_verified"))) {
            throw new BadCredentialsException("The token's email is not verified.");
        }
        return caller;
    }

    private Jwt verify(String token) {
        try {
            return ((JwtAuthenticationToken) verifier.authenticate(new BearerTokenAuthenticationToken(token)))
                    .getToken();
        } catch (AuthenticationException e) {
            throw switch (e.getCause()) {
                case JwtValidationException invalid ->
                    new BadCredentialsException("The token is refused: "
                            + invalid.getErrors().stream()
                                    .map(OAuth2Error::getDescription)
                                    .collect(Collectors.joining("; "))
                            + ".");
                case Exception failure
                when failure.getCause() instanceof KeySourceException ->
                    ErrorCode.PROVIDER_UNAVAILABLE.because(
                            "The token cannot be checked, as the keys of the OpenID provider cannot be fetched. The log has the cause.");
                case null, default ->
                    new BadCredentialsException(
                            "This is neither one of this service's API keys, nor a token that its provider has signed.");
            };
        }
    }
}
