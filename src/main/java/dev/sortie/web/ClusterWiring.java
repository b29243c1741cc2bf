package dev.sortie.web;

import dev.sortie.cluster.Cluster;
import dev.sortie.engine.Engine;
import dev.sortie.job.Catalogue;
import dev.sortie.job.LoneCatalogue;
import dev.sortie.job.LoneReplica;
import dev.sortie.job.Replicas;
import dev.sortie.link.ClusterSettings;
import dev.sortie.store.Storage;
import dev.sortie.web.startup.BadSettingException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.Ordered;

/** Makes this a lone replica or, if it has a cluster address, a member of a cluster. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ClusterWiring.Properties.class)
class ClusterWiring implements SmartLifecycle, ApplicationListener<ContextClosedEvent>, Ordered {
    private final @Nullable Cluster cluster;
    private final Duration drainTime;
    private volatile boolean running;

    /**
     * The settings under {@code sortie.cluster}.
     *
     * @param repairDelay how long a run may be short of holders before it is copied
     * @param drainTime how long a stopping replica goes on with its work for others
     */
    @ConfigurationProperties("sortie.cluster")
    record Properties(
            @Nullable String address,
            @DefaultValue List<String> members,
            @Nullable String dns,
            @DefaultValue("") String secret,
            @Nullable Integer size,
            @DefaultValue("10s") Duration lostAfter,
            @DefaultValue("2m") Duration repairDelay,
            @DefaultValue("60s") Duration drainTime) {
        boolean isSet() {
            return address != null || dns != null || !members.isEmpty() || !secret.isEmpty() || size != null;
        }

        ClusterSettings settings() {
            try {
                ClusterSettings settings = new ClusterSettings(
                        Objects.requireNonNullElse(address, ""),
                        members,
                        dns,
                        secret,
                        size != null ? size : members.size(),
                        lostAfter);
                settings.checkAddressIsFree();
                return settings;
            } catch (IllegalArgumentException e) {
                throw new BadSettingException(e.getMessage() + ".");
            }
        }

        /** Without the secret. */
        @Override
        public String toString() {
            return "sortie.cluster";
        }
    }

    ClusterWiring(Properties properties, Engine engine) {
        this.cluster = properties.isSet()
                ? new Cluster(properties.settings(), engine, properties.repairDelay(), Clock.systemUTC())
                : null;
        this.drainTime = properties.drainTime();
    }

    @Bean
    Replicas replicas(Engine engine) {
        return cluster != null ? cluster.replicas() : new LoneReplica(engine, "local");
    }

    @Bean
    Catalogue catalogue(Storage storage) {
        return cluster != null ? cluster.catalogue() : new LoneCatalogue(storage);
    }

    /** Part of the readiness probe. */
    @Bean
    HealthIndicator clusterHealthIndicator() {
        return () -> (cluster == null || (running && cluster.isReady()) ? Health.up() : Health.outOfService()).build();
    }

    @Override
    public void start() {
        if (cluster != null) {
            cluster.join();
        }
        running = true;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (cluster != null) {
            cluster.startDraining();
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void stop() {
        running = false;
        if (cluster != null) {
            cluster.leave(drainTime);
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Low, so that the member joins before the web server starts, and leaves after its requests have ended. */
    @Override
    public int getPhase() {
        return 0;
    }
}
