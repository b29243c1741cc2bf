package dev.sortie.server.config;

import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** Reads {@code sortie.callers.NAME.disk-quota}. Spring cannot bind these to records, as a caller's name may have dots. */
final class QuotaSettings {
    static final String SETTING = "sortie.callers." + KnownSetting.NAME + ".disk-quota";

    private QuotaSettings() {}

    /** In bytes, by caller. */
    static Map<String, Long> read(Environment environment, Callers known) {
        Map<String, Long> quotas = new HashMap<>();
        Binder.get(environment)
                .bind("sortie.callers", Bindable.mapOf(String.class, String.class))
                .orElseGet(Map::of)
                .forEach((key, size) -> quotas.putIfAbsent(callerOf(key, known), bytes(size)));
        return quotas;
    }

    private static String callerOf(String key, Callers known) {
        String name = key.replaceFirst("(?i)\\.disk[-._]?quota$", "");
        // Spring drops a colon that is not in brackets.
        BadSettingException.require(
                !name.matches("oidc[^:].*") || known.names().get().contains(name),
                "Put the name of a caller with a token in brackets, as in sortie.callers[oidc:NAME].disk-quota.");
        known.check("sortie.callers", name);
        return name;
    }

    private static long bytes(String size) {
        BadSettingException.require(
                size.matches("[0-9]{1,6} ?[KMGT]B|[0-9]{1,18} ?B?"), SETTING + " must be a size, such as 10GB.");
        return DataSize.parse(size).toBytes();
    }
}
