package dev.sortie.server.security;

import static dev.sortie.server.config.BadSettingException.require;

import java.net.InetAddress;
import java.util.Map;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;

/** Aborts startup, before any port is bound, if a service without callers would listen beyond loopback. */
class BindAddressGuard implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final String MANAGEMENT_ADDRESS = "management.server.address";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        ConfigurableEnvironment environment = context.getEnvironment();
        boolean managementPort = ManagementPortType.get(environment) == ManagementPortType.DIFFERENT;
        if (managementPort) {
            // Spring's own default is every address.
            Map<String, Object> fallback = Map.of(MANAGEMENT_ADDRESS, "${server.address}");
            environment.getPropertySources().addLast(new MapPropertySource("listening", fallback));
        }
        if (new KeyRing(environment).callers().isEmpty() && !allowsAnonymous(environment)) {
            requireLoopback(environment, "server.address");
            if (managementPort) {
                requireLoopback(environment, MANAGEMENT_ADDRESS);
            }
        }
    }

    static boolean allowsAnonymous(Environment environment) {
        Binder settings = Binder.get(environment);
        return settings.bind("sortie.allow-anonymous", Boolean.class).orElse(false);
    }

    private static void requireLoopback(Environment environment, String setting) {
        BindResult<InetAddress> address = Binder.get(environment).bind(setting, InetAddress.class);
        require(
                address.isBound() && address.get().isLoopbackAddress(),
                setting + " is not a loopback address, and there are no API keys. Set sortie.api-keys.NAME or"
                        + " sortie.oidc.issuer, or set sortie.allow-anonymous=true to let in everyone who can reach it.");
    }
}
