package dev.sortie.server.config;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextType;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;

/**
 * Applies the service's customizers to a separate management port, whose server Boot makes without them. Registered in
 * {@code META-INF/spring}. The API's server has them already, and keeps them in sets.
 */
@ManagementContextConfiguration(value = ManagementContextType.CHILD, proxyBeanMethods = false)
class ManagementPortConfig {
    @Bean
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> sameCustomizers(
            ObjectProvider<TomcatConnectorCustomizer> connectors, ObjectProvider<TomcatContextCustomizer> contexts) {
        return server -> {
            connectors.orderedStream().forEach(server::addConnectorCustomizers);
            contexts.orderedStream().forEach(server::addContextCustomizers);
        };
    }
}
