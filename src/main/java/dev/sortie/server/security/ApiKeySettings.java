package dev.sortie.server.security;

import static dev.sortie.server.config.BadSettingException.require;

import dev.sortie.server.config.BadSettingException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.ConfigTreePropertySource;
import org.springframework.core.env.Environment;

/** Reads {@code sortie.api-keys}. They are not bound with the other settings, because Spring's errors would print them. */
record ApiKeySettings(Environment environment) {
    /** Spring reads the variable {@code SORTIE_API_KEYS_NAME} as {@code sortie.api.keys.name}, hence the second prefix. */
    private static final List<String> PREFIXES = List.of("sortie.api-keys", "sortie.api.keys");

    private static final String NAMELESS =
            "An API key needs a name, as in --sortie.api-keys.NAME=KEY or SORTIE_API_KEYS_NAME=KEY.";

    /** Whether {@code spring.config.import} has brought in a directory with a file for each setting. */
    boolean hasFiles() {
        return sources().anyMatch(source -> source.getUnderlyingSource() instanceof ConfigTreePropertySource);
    }

    /** Each caller's setting by its name, with the files as they are now. Throws {@link BadSettingException}. */
    Map<String, String> read() {
        require(PREFIXES.stream().noneMatch(environment::containsProperty), NAMELESS);
        Map<String, String> settings = new TreeMap<>();
        try {
            Binder binder = new Binder(
                    sources().map(ApiKeySettings::refreshed).toList(),
                    new PropertySourcesPlaceholdersResolver(environment));
            for (String prefix : PREFIXES.reversed()) {
                binder.bind(prefix, Bindable.mapOf(String.class, String.class)).ifBound(settings::putAll);
            }
        } catch (BindException | IllegalArgumentException | IllegalStateException | UncheckedIOException mayQuoteAKey) {
            throw new BadSettingException(
                    "sortie.api-keys cannot be read. Its files and their directory must exist and be readable. "
                            + NAMELESS);
        }
        return settings;
    }

    private Stream<ConfigurationPropertySource> sources() {
        return StreamSupport.stream(
                ConfigurationPropertySources.get(environment).spliterator(), false);
    }

    /** Spring lists a directory once and keeps its files' contents, so only a new source shows a change. */
    private static ConfigurationPropertySource refreshed(ConfigurationPropertySource source) {
        if (source.getUnderlyingSource() instanceof ConfigTreePropertySource tree) {
            return Objects.requireNonNull(
                    ConfigurationPropertySource.from(new ConfigTreePropertySource(tree.getName(), tree.getSource())));
        }
        return source;
    }
}
