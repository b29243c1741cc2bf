package dev.sortie.server.tracing;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * Leaves out Boot's configuration of tracing unless a collector is named, as it would build the SDK and record spans for
 * nobody. Even then it admits only the tracer and its exporter: no logs are exported, and Spring's observations, which hold
 * URLs and the messages of exceptions, make no spans. Registered in {@code spring.factories}.
 */
class TracingSwitch implements AutoConfigurationImportFilter, EnvironmentAware {
    private static final List<String> ENDPOINTS =
            List.of("management.opentelemetry.tracing.export.otlp.endpoint", "management.opentelemetry.otlp.endpoint");

    private static final String TRACING = "org.springframework.boot.micrometer.tracing.";
    private static final String OPENTELEMETRY = "org.springframework.boot.opentelemetry.";

    /** By package, as the filter is also asked about the classes that a configuration imports. */
    private static final List<String> UNWANTED =
            List.of(TRACING + "autoconfigure.", OPENTELEMETRY + "autoconfigure.logging.");

    private boolean on;

    /** An empty value does not count, as that is how Compose passes a variable that is not set. */
    @Override
    public void setEnvironment(Environment environment) {
        on = ENDPOINTS.stream().map(environment::getProperty).anyMatch(StringUtils::hasText);
    }

    @Override
    public boolean[] match(@Nullable String[] classes, AutoConfigurationMetadata metadata) {
        boolean[] admitted = new boolean[classes.length];
        for (int i = 0; i < classes.length; i++) {
            String name = String.valueOf(classes[i]);
            boolean traces = name.startsWith(TRACING) || name.startsWith(OPENTELEMETRY);
            admitted[i] = !traces || (on && UNWANTED.stream().noneMatch(name::startsWith));
        }
        return admitted;
    }
}
