package dev.sortie.server.security;

import dev.sortie.job.request.CallerNames;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.security.core.token.Sha512DigestUtils;

/** The API keys at one moment: the digests of each caller's keys. No key belongs to two callers. Immutable. */
record ApiKeys(Map<String, Set<String>> digests) {
    static final ApiKeys NONE = new ApiKeys(Map.of());

    private static final Pattern KEY = Pattern.compile("[A-Za-z0-9._~+/=-]{16,}");
    private static final Pattern SEPARATOR = Pattern.compile("\\s*[,\\n]\\s*");

    private static final String BAD_NAME =
            "Each name in sortie.api-keys must be " + CallerNames.RULE + ", and have no colon.";
    private static final String BAD_KEY =
            "Each key in sortie.api-keys must be 16 or more letters, digits and characters"
                    + " of ._~+/=-. `openssl rand -hex 24` makes one.";
    private static final String SHARED_KEY = "Two names in sortie.api-keys have the same key.";

    /**
     * The keys that {@code settings} give, by name. A caller whose setting is bad keeps the keys that it has here, if any.
     *
     * @param onBadSetting gets that caller's name and the rule that is broken
     */
    ApiKeys changedTo(Map<String, String> settings, BiConsumer<String, String> onBadSetting) {
        Map<String, Set<String>> changed = new TreeMap<>();
        BiConsumer<String, String> reject =
                onBadSetting.andThen((name, _) -> changed.compute(name, (_, _) -> digests.get(name)));
        settings.forEach((name, setting) -> {
            List<String> keys = List.of(SEPARATOR.split(setting.strip(), -1));
            if (!CallerNames.isValid(name) || name.contains(":")) {
                reject.accept(name, BAD_NAME);
            } else if (!keys.stream().allMatch(KEY.asMatchPredicate())) {
                reject.accept(name, BAD_KEY);
            } else {
                changed.put(name, keys.stream().map(Sha512DigestUtils::shaHex).collect(Collectors.toSet()));
            }
        });
        // A caller that falls back on its present keys may then clash with a further one.
        List<String> clashing;
        do {
            clashing = takingAnothersKey(changed);
            clashing.forEach(name -> reject.accept(name, SHARED_KEY));
        } while (!clashing.isEmpty());
        return new ApiKeys(changed);
    }

    /** The callers to which {@code changed} gives a new key that it also gives to another. */
    private List<String> takingAnothersKey(Map<String, Set<String>> changed) {
        Map<String, Long> holders = changed.values().stream()
                .flatMap(Set::stream)
                .collect(Collectors.groupingBy(digest -> digest, Collectors.counting()));
        return changed.entrySet().stream()
                .filter(caller -> caller.getValue().stream()
                        .anyMatch(digest -> holders.getOrDefault(digest, 0L) > 1
                                && !digestsOf(caller.getKey()).contains(digest)))
                .map(Map.Entry::getKey)
                .toList();
    }

    Set<String> names() {
        return digests.keySet();
    }

    Set<String> digestsOf(String name) {
        return digests.getOrDefault(name, Set.of());
    }

    /** Compares against every key's digest in constant time, so that timing reveals nothing about any key. */
    Optional<String> callerOf(String key) {
        byte[] offered = Sha512DigestUtils.shaHex(key).getBytes(StandardCharsets.US_ASCII);
        String caller = null;
        for (Map.Entry<String, Set<String>> known : digests.entrySet()) {
            for (String digest : known.getValue()) {
                if (MessageDigest.isEqual(digest.getBytes(StandardCharsets.US_ASCII), offered)) {
                    caller = known.getKey();
                }
            }
        }
        return Optional.ofNullable(caller);
    }
}
