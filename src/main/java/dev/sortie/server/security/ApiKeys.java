package dev.sortie.server.security;

import static dev.sortie.server.config.BadSettingException.require;

import dev.sortie.server.config.BadSettingException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.token.Sha512DigestUtils;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/** The API keys, by name. They are not bound with the other settings, because Spring's errors would print their values. */
final class ApiKeys implements AuthenticationManager {
    /** Spring reads the variable {@code SORTIE_API_KEYS_NAME} as {@code sortie.api.keys.name}, hence the second prefix. */
    private static final List<String> PREFIXES = List.of("sortie.api-keys", "sortie.api.keys");

    private static final String NAMELESS =
            "An API key needs a name, as in --sortie.api-keys.NAME=KEY or SORTIE_API_KEYS_NAME=KEY.";

    private final Map<String, byte[]> digests = new HashMap<>();

    ApiKeys(Environment environment) {
        Map<String, String> keys = new HashMap<>();
        for (String prefix : PREFIXES.reversed()) {
            require(!environment.containsProperty(prefix), NAMELESS);
            try {
                Binder.get(environment)
                        .bind(prefix, Bindable.mapOf(String.class, String.class))
                        .ifBound(keys::putAll);
            } catch (BindException quotesTheKey) {
                throw new BadSettingException(NAMELESS);
            }
        }
        require(
                keys.values().stream().allMatch(key -> key.matches("[A-Za-z0-9._~+/=-]{16,}")),
                "Each key in sortie.api-keys must be 16 or more letters, digits and characters of ._~+/=-."
                        + " `openssl rand -hex 24` makes one.");
        require(Set.copyOf(keys.values()).size() == keys.size(), "Two names in sortie.api-keys have the same key.");
        keys.forEach((name, key) -> digests.put(name, Sha512DigestUtils.sha(key)));
    }

    boolean isEmpty() {
        return digests.isEmpty();
    }

    Set<String> owners() {
        return digests.keySet();
    }

    /** The HMAC of {@code message} under the key of {@code owner}, in hexadecimal. */
    String sign(String owner, String message) {
        return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, digests.get(owner)).hmacHex(message);
    }

    /** Compares against every key's digest in constant time, so that timing reveals nothing about any key. */
    @Override
    public Authentication authenticate(Authentication offer) {
        byte[] offered = Sha512DigestUtils.sha(String.valueOf(offer.getCredentials()));
        String owner = null;
        for (Map.Entry<String, byte[]> known : digests.entrySet()) {
            if (MessageDigest.isEqual(known.getValue(), offered)) {
                owner = known.getKey();
            }
        }
        if (owner == null) {
            throw new BadCredentialsException("No such key");
        }
        return new PreAuthenticatedAuthenticationToken(owner, null, List.of());
    }
}
