package dev.sortie.server.config;

import static dev.sortie.server.config.BadSettingException.require;

import dev.sortie.io.store.StorePath;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;

/**
 * The settings under {@code sortie.stores.NAME}. They are not bound with the others, because Spring's errors would print
 * their values, and because it reads each underscore of {@code SORTIE_STORES_MY_LAKE_ACCESS_KEY} as a dot.
 */
final class StoreSettings {
    private static final String PREFIX = "sortie.stores";
    static final List<String> KEYS =
            List.of("url", "endpoint", "region", "path-style", "access-key", "secret-key", "readers", "writers");

    private static final String FORM =
            "A store's setting is written as sortie.stores.NAME.KEY=VALUE, where KEY is one of "
                    + String.join(", ", KEYS) + ".";

    private static final Pattern PROPERTY = Pattern.compile("(?i)((.+?)\\.(url|endpoint|region|path[-._]?style"
            + "|access[-._]?key|secret[-._]?key|readers|writers))(?:(?<=ers)[.\\[][0-9]+]?)?");

    /** A mistyped setting may have a secret run into its name, so only a name of this kind is quoted. */
    private static final Pattern QUOTABLE = Pattern.compile("[a-z._-]{1,40}");

    private final String name;
    private final Binder binder;

    /** For each key without its hyphen, the property that sets it. */
    private final Map<String, ConfigurationPropertyName> properties = new HashMap<>();

    private StoreSettings(String name, Binder binder) {
        this.name = name;
        this.binder = binder;
    }

    static SortedMap<String, StoreSettings> byName(Environment environment) {
        require(!environment.containsProperty(PREFIX), FORM);
        Binder binder = Binder.get(environment);
        SortedMap<String, StoreSettings> stores = new TreeMap<>();
        // The properties come in the order of their sources' precedence.
        for (String property : bind(binder, ConfigurationPropertyName.of(PREFIX), flatMap(), Map.of())
                .keySet()) {
            Matcher parts = PROPERTY.matcher(property);
            require(parts.matches(), quoted(property) + " is not known. " + FORM);
            String name = parts.group(2).replace('.', '-');
            require(
                    StorePath.STORE_NAME.matcher(name).matches(),
                    quoted(parts.group(2))
                            + " has a bad name. A store's name is up to 63 letters, digits and hyphens.");
            stores.computeIfAbsent(name, _ -> new StoreSettings(name, binder))
                    .properties
                    .putIfAbsent(
                            uniform(parts.group(3)),
                            ConfigurationPropertyName.adapt(PREFIX + "." + parts.group(1), '.'));
        }
        return stores;
    }

    private static Bindable<Map<String, String>> flatMap() {
        return Bindable.mapOf(String.class, String.class);
    }

    private static String quoted(String property) {
        return QUOTABLE.matcher(property).matches() ? PREFIX + "." + property : "A setting under " + PREFIX;
    }

    private static String uniform(String key) {
        return key.replaceAll("[-._]", "").toLowerCase(Locale.ROOT);
    }

    private static <T> T bind(Binder binder, ConfigurationPropertyName property, Bindable<T> type, T unset) {
        try {
            return binder.bind(property, type).orElseGet(() -> unset);
        } catch (BindException quotesTheValue) {
            throw new BadSettingException(FORM);
        }
    }

    String name() {
        return name;
    }

    /** The whole name of a setting, for messages. */
    String nameOf(String key) {
        return PREFIX + "." + name + "." + key;
    }

    /** Null also if it is empty, which is how Compose passes a variable that is not set. */
    @Nullable
    String text(String key) {
        ConfigurationPropertyName property = properties.get(uniform(key));
        String text = property == null ? "" : bind(binder, property, Bindable.of(String.class), "");
        return text.isBlank() ? null : text.strip();
    }

    /** Null only if it is not set. */
    @Nullable
    List<String> list(String key) {
        ConfigurationPropertyName property = properties.get(uniform(key));
        return property == null ? null : bind(binder, property, Bindable.listOf(String.class), List.of());
    }
}
