package dev.sortie.server.config;

import static dev.sortie.server.config.BadSettingException.require;

import dev.sortie.job.request.CallerNames;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who may call the service, for settings that refer to callers.
 *
 * @param names the current names of the API keys
 * @param isEmpty whether the service has started without callers, and so asks for no credentials
 * @param hasTokens whether tokens are accepted, whose callers are not known in advance
 * @param hasKeyFiles whether a file may add an API key while the service runs
 */
public record Callers(Supplier<Set<String>> names, boolean isEmpty, boolean hasTokens, boolean hasKeyFiles) {
    private static final Logger LOG = LoggerFactory.getLogger(Callers.class);

    public Callers(Supplier<Set<String>> names, boolean hasTokens, boolean hasKeyFiles) {
        this(names, names.get().isEmpty() && !hasTokens, hasTokens, hasKeyFiles);
    }

    boolean areSeveral() {
        return hasTokens || names.get().size() > 1;
    }

    /**
     * Refuses a name in {@code setting} that no caller can have, and warns of one that none has yet. The name is not
     * quoted, as it may be a caller's key instead.
     */
    public void check(String setting, String name) {
        require(CallerNames.isValid(name), setting + " has a bad name. A caller's name is " + CallerNames.RULE + ".");
        if (name.startsWith(CallerNames.TOKEN_PREFIX)) {
            require(hasTokens, setting + " names a caller with a token, and sortie.oidc.issuer is not set.");
        } else if (!names.get().contains(name)) {
            String unknown = setting + " has a name that is not in sortie.api-keys, which has " + names.get() + ".";
            require(hasKeyFiles && !isEmpty(), unknown + " Give the name of a key, or oidc:NAME.");
            LOG.warn("{} It counts once a file adds that key.", unknown);
        }
    }
}
