package dev.sortie.server.config;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/**
 * A setting that the service reads.
 *
 * @param name canonical, with {@link #NAME} for the part that the operator chooses
 * @param dottedNames whether that part may have dots, or underscores in a variable
 * @param list whether an index may follow
 */
record KnownSetting(String name, boolean dottedNames, boolean list) {
    static final String NAME = "NAME";

    /** Separates the elements of a property's name, which may themselves have dots if they are in brackets. */
    private static final String SEPARATOR = "\0";

    /** The settings of all {@link ConfigurationProperties} records, and those that are read without one. */
    static List<KnownSetting> all() {
        List<KnownSetting> all = new ArrayList<>();
        var scanner = new ClassPathScanningCandidateComponentProvider(false);
        scanner.addIncludeFilter(new AnnotationTypeFilter(ConfigurationProperties.class));
        for (BeanDefinition found : scanner.findCandidateComponents("dev.sortie.server")) {
            all.addAll(of(ClassUtils.resolveClassName(requireNonNull(found.getBeanClassName()), null)));
        }
        all.add(new KnownSetting("sortie.allow-anonymous", false, false));
        all.add(new KnownSetting(QuotaSettings.SETTING, true, false));
        all.add(new KnownSetting("sortie.api-keys." + NAME, true, false));
        StoreSettings.KEYS.forEach(key -> all.add(new KnownSetting("sortie.stores." + NAME + "." + key, true, true)));
        return all;
    }

    static List<KnownSetting> of(Class<?> properties) {
        if (!properties.isRecord()) {
            throw new IllegalStateException(properties + " must be a record, for its settings to be known");
        }
        String prefix = requireNonNull(AnnotationUtils.findAnnotation(properties, ConfigurationProperties.class))
                .prefix();
        return under(prefix, ResolvableType.forClass(properties)).toList();
    }

    /** Spring takes all the rest of a name as the key in a map of scalars, but only one element in any other map. */
    private static Stream<KnownSetting> under(String name, ResolvableType type) {
        Class<?> raw = type.toClass();
        if (raw.isRecord()) {
            return Stream.of(raw.getRecordComponents()).flatMap(member -> under(name, member));
        }
        if (Map.class.isAssignableFrom(raw)) {
            return under(name + "." + NAME, type.asMap().getGeneric(1));
        }
        boolean list = Collection.class.isAssignableFrom(raw);
        return Stream.of(new KnownSetting(name, name.endsWith(NAME) && !list, list));
    }

    private static Stream<KnownSetting> under(String prefix, RecordComponent member) {
        String name = prefix + "." + DataObjectPropertyName.toDashedForm(member.getName());
        return under(name, ResolvableType.forType(member.getGenericType()));
    }

    /** Whether Spring binds this setting from a property, in which case and hyphens do not matter. */
    boolean matchesProperty(String property) {
        ConfigurationPropertyName given = ConfigurationPropertyName.adapt(property, '.');
        String elements = IntStream.range(0, given.getNumberOfElements())
                .mapToObj(index -> given.getElement(index, ConfigurationPropertyName.Form.UNIFORM))
                .collect(Collectors.joining(SEPARATOR));
        return elements.matches(pattern(SEPARATOR, ""));
    }

    /** Whether Spring binds this setting from a variable. That has either an underscore for each hyphen, or for none. */
    boolean matchesVariable(String variable) {
        String given = variable.toLowerCase(Locale.ROOT);
        return given.matches(pattern("_", "_")) || given.matches(pattern("_", ""));
    }

    private String pattern(String dot, String hyphen) {
        String chosen = dottedNames ? ".+" : "[^" + dot + "]+";
        return name.replace(".", dot).replace("-", hyphen).replace(NAME, chosen) + (list ? "(" + dot + "[0-9]+)?" : "");
    }
}
