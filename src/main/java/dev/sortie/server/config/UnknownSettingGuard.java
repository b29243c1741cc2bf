package dev.sortie.server.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Aborts startup if a setting under {@code sortie} is unknown, before any port or data directory is opened. Spring would
 * ignore it, and its own check covers no variables and prints values. Registered in {@code spring.factories}.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
class UnknownSettingGuard implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final Pattern OURS = Pattern.compile("(?is)sortie[._].+");

    /** Not settings of the service, but they may well be set where it starts. */
    private static final Set<String> OTHERS = Set.of(
            // The command's, and those of its launcher.
            "SORTIE_SERVER",
            "SORTIE_API_KEY",
            "SORTIE_CACERT",
            "sortie.launcher",
            "sortie.address-space",
            // Those that docker-compose.yml reads.
            "SORTIE_IMAGE",
            "SORTIE_FILES",
            "SORTIE_REPLICA_MEMORY",
            // A key without a name has a message of its own.
            "SORTIE_API_KEYS",
            "sortie.api-keys");

    /** What Kubernetes injects for each Service whose name starts with {@code sortie}, apart from the links. */
    private static final Pattern SERVICE_VARIABLE =
            Pattern.compile("SORTIE(_\\w+)?_(SERVICE_HOST|SERVICE_PORT(_\\w+)?|PORT_[0-9]+_(TCP|UDP|SCTP)(_\\w+)?)");

    /** Only its value tells Kubernetes's {@code SORTIE_X_PORT} from a misspelt port. */
    private static final Pattern SERVICE_LINK = Pattern.compile("SORTIE(_\\w+)?_PORT=(tcp|udp|sctp)://.*");

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        check(context.getEnvironment(), KnownSetting.all());
    }

    static void check(ConfigurableEnvironment environment, List<KnownSetting> known) {
        List<String> complaints = new ArrayList<>();
        for (PropertySource<?> each : environment.getPropertySources()) {
            if (each instanceof EnumerablePropertySource<?> source) {
                Stream.of(source.getPropertyNames())
                        .filter(name -> OURS.matcher(name).matches() && !isKnown(name, source, known))
                        .sorted()
                        .forEach(name -> complaints.add(complaint(Misspelling.of(name, known), source)));
            }
        }
        BadSettingException.require(complaints.isEmpty(), String.join("\n", complaints));
    }

    private static boolean isKnown(String name, PropertySource<?> source, List<KnownSetting> known) {
        if (OTHERS.contains(name) || known.stream().anyMatch(setting -> setting.matchesProperty(name))) {
            return true;
        }
        return source instanceof SystemEnvironmentPropertySource
                && (known.stream().anyMatch(setting -> setting.matchesVariable(name))
                        || SERVICE_VARIABLE.matcher(name).matches()
                        || SERVICE_LINK
                                .matcher(name + "=" + source.getProperty(name))
                                .matches());
    }

    private static String complaint(Misspelling misspelling, PropertySource<?> source) {
        String nearest = misspelling.nearest().name();
        String place = "in " + source.getName();
        if (source instanceof SystemEnvironmentPropertySource) {
            nearest = nearest.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
            place = "in the environment";
        } else if (source instanceof CommandLinePropertySource) {
            place = "on the command line";
        }
        return misspelling.redacted() + ", " + place + ", is not a setting. The nearest is " + nearest + ".";
    }
}
