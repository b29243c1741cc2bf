package dev.sortie.server.audit;

import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the {@link AuditLog} to the API's port and to the management port. */
@Configuration(proxyBeanMethods = false)
class AuditConfig {
    /** On Tomcat's engine, because a request with a malformed path belongs to no context or host. */
    @Bean
    TomcatContextCustomizer auditLog() {
        return context -> context.getParent().getParent().getPipeline().addValve(new AuditLog());
    }
}
