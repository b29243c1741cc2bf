package dev.sortie.server.security;

import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.thread.PeriodicTask;
import dev.sortie.server.config.BadSettingException;
import dev.sortie.server.config.Callers;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;

/**
 * The current API keys, which follow the files that give them. Thread-safe.
 *
 * <p>The files are polled, because a watch would miss a swapped symbolic link or a change on a network volume. A change
 * counts once two polls in a row have seen it, so that a file which is being written or replaced drops no key.
 */
final class KeyRing implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KeyRing.class);
    private static final Duration POLL_EVERY = Duration.ofMillis(500);

    private final ApiKeySettings settings;
    private final Callers callers;
    private final PeriodicTask polling = new PeriodicTask();
    private volatile ApiKeys keys;
    private Reading applied;
    private Reading latest;

    /** What a poll has found: each caller's setting, or why they cannot be read. */
    private record Reading(
            Map<String, String> settings, @Nullable String failure) {}

    /** Throws {@link BadSettingException} if any caller's setting is bad. */
    KeyRing(Environment environment) {
        settings = new ApiKeySettings(environment);
        applied = new Reading(settings.read(), null);
        latest = applied;
        keys = ApiKeys.NONE.changedTo(applied.settings(), (_, rule) -> {
            throw new BadSettingException(rule);
        });
        callers = new Callers(() -> keys.names(), OidcSettings.of(environment).isSet(), settings.hasFiles());
    }

    Callers callers() {
        return callers;
    }

    ApiKeys keys() {
        return keys;
    }

    void start() {
        if (callers.hasKeyFiles()) {
            polling.start("key-files", POLL_EVERY, this::poll);
        }
    }

    synchronized void poll() {
        Reading before = latest;
        try {
            latest = new Reading(settings.read(), null);
        } catch (BadSettingException e) {
            latest = new Reading(Map.of(), e.getMessage());
        }
        if (latest.equals(before) && !latest.equals(applied)) {
            applied = latest;
            apply(applied);
        }
    }

    private void apply(Reading reading) {
        if (reading.failure() != null) {
            LOG.warn("The API keys stay as they were. {}", reading.failure());
        } else if (callers.isEmpty()) {
            LOG.warn("The service started without callers, and asks for no API key until it is restarted.");
        } else {
            ApiKeys old = keys;
            keys = old.changedTo(
                    reading.settings(),
                    (name, rule) -> LOG.warn(
                            "The API keys of {} stay as they were, and a restart would fail. {}",
                            Problem.quote(name),
                            rule));
            logChanges(old, keys);
        }
    }

    private static void logChanges(ApiKeys old, ApiKeys now) {
        for (String name : now.names()) {
            if (!now.digestsOf(name).equals(old.digestsOf(name))) {
                LOG.info(
                        "The API keys of {} have changed, and it now has {}.",
                        Problem.quote(name),
                        now.digestsOf(name).size());
            }
        }
        for (String name : old.names()) {
            if (!now.names().contains(name)) {
                LOG.warn("The API keys of {} are revoked, as their file is gone.", Problem.quote(name));
            }
        }
    }

    @Override
    public void close() {
        polling.close();
    }
}
