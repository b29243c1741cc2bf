package dev.sortie.server.connection;

import jakarta.servlet.Filter;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;

/** Applies the {@link TimeoutSettings}. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(TimeoutSettings.class)
class TimeoutConfig {
    @Bean
    Filter minRateFilter(TimeoutSettings settings) {
        return (request, response, chain) -> {
            request.setAttribute(MinRateGuard.ATTRIBUTE, new MinRateGuard(settings));
            chain.doFilter(request, response);
        };
    }

    @Bean
    TomcatConnectorCustomizer socketTimeout(TimeoutSettings settings) {
        return connector -> connector.setProperty(
                "connectionTimeout", String.valueOf(settings.minRateGrace().toMillis()));
    }

    @Bean
    ShutdownDelay shutdownDelay(TimeoutSettings settings) {
        return new ShutdownDelay(settings.shutdownDelay());
    }

    /** When this time is up, Tomcat closes the sockets of the requests that still run. */
    @Bean(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)
    DefaultLifecycleProcessor shutdownGrace(TimeoutSettings settings) {
        DefaultLifecycleProcessor processor = new DefaultLifecycleProcessor();
        processor.setTimeoutPerShutdownPhase(settings.shutdownGrace().toMillis());
        return processor;
    }
}
