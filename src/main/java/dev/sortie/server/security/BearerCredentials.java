package dev.sortie.server.security;

import dev.sortie.job.request.CallerNames;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/** Names the caller who has sent an API key or, if {@code tokens} are accepted, a token. */
record BearerCredentials(KeyRing ring, @Nullable Tokens tokens) implements AuthenticationManager {
    /** An offer that is authenticated already comes from a download pass. */
    @Override
    public Authentication authenticate(Authentication offer) {
        if (offer.isAuthenticated()) {
            return offer;
        }
        String credential = String.valueOf(offer.getCredentials());
        // A key may have dots, so its form does not tell it from a token.
        String caller = ring.keys().callerOf(credential).orElseGet(() -> callerOfToken(credential));
        return new PreAuthenticatedAuthenticationToken(caller, null, List.of());
    }

    private String callerOfToken(String credential) {
        if (tokens == null) {
            throw new BadCredentialsException("The API key is not one of this service's.");
        }
        return tokens.callerOf(credential);
    }

    /** Whether a caller of this name could authenticate now. */
    boolean knows(String caller) {
        return caller.startsWith(CallerNames.TOKEN_PREFIX)
                ? tokens != null
                : ring.keys().names().contains(caller);
    }

    /** What to tell a caller who has sent nothing. */
    String demand() {
        return "Send an API key " + (tokens == null ? "" : "or a token ") + "in the header Authorization: Bearer KEY.";
    }
}
