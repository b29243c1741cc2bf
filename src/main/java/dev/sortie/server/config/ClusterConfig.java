package dev.sortie.server.config;

import dev.sortie.cluster.Cluster;
import dev.sortie.cluster.membership.ClusterSettings;
import dev.sortie.engine.Engine;
import dev.sortie.job.store.Stores;
import dev.sortie.runtime.error.FatalError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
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
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Starts and stops the {@link Cluster}: a standalone replica, or a member if {@code sortie.cluster} is configured. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ClusterConfig.Properties.class)
class ClusterConfig implements SmartLifecycle {
    private final Cluster cluster;
    private final Properties properties;
    private final Path leaveFile;
    private final @Nullable StatefulSetScale scale;
    private volatile boolean running;

    /**
     * The settings under {@code sortie.cluster}.
     *
     * @param recover the id of a cluster whose majority is lost for good
     * @param drainTime how long a stopping replica goes on with its work for others
     * @param handOverTime how long a leaving replica then waits for the others to take over
     * @param scaleUrl the scale of the StatefulSet that has the pod {@code podName}
     * @param scaleCredentials a directory with the {@code token} and {@code ca.crt} for that URL
     */
    @ConfigurationProperties("sortie.cluster")
    record Properties(
            @Nullable String address,
            @Nullable Integer peerPort,
            @DefaultValue List<String> members,
            @Nullable String dns,
            @DefaultValue("") String secret,
            @DefaultValue("true") boolean encrypt,
            @Nullable String recover,
            @Nullable Integer size,
            @DefaultValue("10s") Duration lostAfter,
            @DefaultValue("2m") Duration repairDelay,
            @DefaultValue("60s") Duration drainTime,
            @DefaultValue("10m") Duration handOverTime,
            @Nullable Integer maxCopies,
            @Nullable URI scaleUrl,

            @DefaultValue("/var/run/secrets/kubernetes.io/serviceaccount")
            String scaleCredentials,

            @DefaultValue("") String podName) {
        boolean isSet() {
            return address != null || dns != null || !members.isEmpty() || !secret.isEmpty() || size != null;
        }

        ClusterSettings settings() {
            try {
                String own = Objects.requireNonNullElse(address, "");
                int replicas = size != null ? size : ClusterSettings.defaultSize(own, members);
                ClusterSettings.Policy policy = new ClusterSettings.Policy(
                        replicas, lostAfter, repairDelay, Objects.requireNonNullElse(maxCopies, Integer.MAX_VALUE));
                ClusterSettings settings = new ClusterSettings(own, peerPort, members, dns, secret, encrypt, policy);
                settings.checkPortsAreFree();
                return settings;
            } catch (IllegalArgumentException e) {
                throw new BadSettingException(e.getMessage() + ".");
            }
        }

        /** Leaves out the values, so that the secret is never logged. */
        @Override
        public String toString() {
            return "sortie.cluster";
        }
    }

    ClusterConfig(Properties properties, Settings settings, Engine engine, Stores stores) {
        this.properties = properties;
        this.leaveFile = engine.storage().mainDirectory().resolve("leave");
        this.scale = properties.scaleUrl() == null
                ? null
                : new StatefulSetScale(
                        properties.scaleUrl(), Path.of(properties.scaleCredentials()), properties.podName());
        try {
            this.cluster = new Cluster(
                    properties.isSet() ? properties.settings() : null,
                    engine,
                    stores,
                    settings.execution(),
                    Clock.systemUTC(),
                    FatalError::exit);
            if (properties.recover() != null) {
                cluster.recover(properties.recover());
            }
        } catch (IOException e) {
            throw new BadSettingException(BadSettingException.reason(e) + ".");
        }
    }

    @Bean
    Cluster replica() {
        return cluster;
    }

    /** Part of the readiness probe. */
    @Bean
    HealthIndicator clusterHealthIndicator() {
        return () -> (running && cluster.isReady() ? Health.up() : Health.outOfService()).build();
    }

    @Override
    public void start() {
        try {
            cluster.start();
        } catch (IOException e) {
            throw new BadSettingException(BadSettingException.reason(e) + ".");
        }
        if (scale != null) {
            // So that the log tells of a failure to read the scale long before a scale-down depends on it.
            Thread.startVirtualThread(scale::excludesPod);
        }
        running = true;
    }

    /** Only the signal to stop makes a replica leave, so no caller of the API can. */
    @EventListener(ContextClosedEvent.class)
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void startDraining() {
        cluster.startDraining();
        if (leaveFile.toFile().delete() || (scale != null && scale.excludesPod())) {
            cluster.startLeaving(properties.handOverTime());
        }
    }

    @Override
    public void stop() {
        running = false;
        try {
            cluster.stop(properties.drainTime());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** A low phase, so that the replica joins before the web server starts, and leaves after the last request has ended. */
    @Override
    public int getPhase() {
        return 0;
    }
}
