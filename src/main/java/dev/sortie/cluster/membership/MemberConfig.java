package dev.sortie.cluster.membership;

import com.hazelcast.config.AdvancedNetworkConfig;
import com.hazelcast.config.ClassFilter;
import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import com.hazelcast.config.SocketInterceptorConfig;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.spi.MemberAddressProvider;
import dev.sortie.cluster.peer.Challenge;
import java.io.ObjectInputFilter;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/** Configures Hazelcast to admit only peers, to contact no outside service, and to notice a loss quickly. */
final class MemberConfig {
    /** All that may be deserialised from the member port. */
    private static final List<String> TRUSTED_PACKAGES =
            List.of("dev.sortie.cluster.membership.", "com.hazelcast.", "java.lang.", "java.util.", "java.time.");

    /** Every connection is authenticated, so the name only keeps out releases that speak another protocol. */
    private static final String CLUSTER_NAME = "sortie-2";

    /** Each pending challenge holds a thread of this pool, which also connects outwards, so it needs spare threads. */
    private static final String CHALLENGE_POOL = "hz:io";

    private static final Map<String, String> PROPERTIES = Map.ofEntries(
            Map.entry("hazelcast.phone.home.enabled", "false"),
            Map.entry("hazelcast.shutdownhook.enabled", "false"),
            Map.entry("hazelcast.socket.bind.any", "false"),
            Map.entry("hazelcast.logging.type", "slf4j"),
            Map.entry("hazelcast.logging.details.enabled", "false"),
            Map.entry("hazelcast.health.monitoring.level", "OFF"),
            // Jet's threads only start and stop tasks, and the port carries only ids.
            Map.entry("hazelcast.io.thread.count", "1"),
            Map.entry("hazelcast.member.demote.max.wait", "15"),
            Map.entry("hazelcast.heartbeat.interval.seconds", "1"),
            Map.entry("hazelcast.wait.seconds.before.join", "0"),
            Map.entry("hazelcast.merge.first.run.delay.seconds", "2"),
            Map.entry("hazelcast.merge.next.run.delay.seconds", "3"),
            Map.entry("hazelcast.mastership.claim.timeout.seconds", "20"),
            Map.entry("hazelcast.max.join.seconds", "30"),
            Map.entry("hazelcast.graceful.shutdown.max.wait", "15"),
            // Partitions hold nothing, but Jet leaves out a member that owns none.
            Map.entry("hazelcast.partition.count", "127"));

    private MemberConfig() {}

    static Config of(ClusterSettings settings) {
        Config config = new Config().setClusterName(CLUSTER_NAME);
        PROPERTIES.forEach(config::setProperty);
        long lostAfter = settings.policy().lostAfter().toSeconds();
        config.setProperty("hazelcast.max.no.heartbeat.seconds", String.valueOf(lostAfter));
        config.getMetricsConfig().setEnabled(false);
        config.getJetConfig().setEnabled(true).setCooperativeThreadCount(1);
        config.getExecutorConfig(CHALLENGE_POOL).setPoolSize(2 * Challenge.MAX_UNAUTHENTICATED);
        configureNetwork(config.getAdvancedNetworkConfig(), settings);
        restrictDeserialisation(config);
        return config;
    }

    /** With only a member endpoint, no Hazelcast client can connect. */
    private static void configureNetwork(AdvancedNetworkConfig network, ClusterSettings settings) {
        ServerSocketEndpointConfig endpoint = new ServerSocketEndpointConfig()
                .setPort(settings.port())
                .setPortAutoIncrement(false)
                .setReuseAddress(true);
        network.getMemberAddressProviderConfig()
                .setEnabled(true)
                .setImplementation(new OwnAddress(new InetSocketAddress(settings.ownIp(), settings.port())));
        // This has Hazelcast ask the MemberGuard for its interceptor.
        endpoint.setSocketInterceptorConfig(new SocketInterceptorConfig().setEnabled(true));
        network.setEnabled(true).setMemberEndpointConfig(endpoint);
        JoinConfig join = network.getJoin();
        join.getAutoDetectionConfig().setEnabled(false);
        join.getMulticastConfig().setEnabled(false);
        String dns = settings.dns();
        if (dns == null) {
            join.getTcpIpConfig()
                    .setEnabled(true)
                    .setConnectionTimeoutSeconds(2)
                    .setMembers(settings.members());
        } else {
            // In this mode the Kubernetes discovery does nothing but look the name up, so it serves anywhere.
            join.getKubernetesConfig()
                    .setEnabled(true)
                    .setProperty("service-dns", dns)
                    .setProperty("service-port", String.valueOf(settings.port()));
        }
    }

    /** Hazelcast's own filter misses the objects inside a Jet job, so the JVM's is set as well. */
    private static void restrictDeserialisation(Config config) {
        JavaSerializationFilterConfig filter = new JavaSerializationFilterConfig().setDefaultsDisabled(true);
        filter.getWhitelist()
                .addPrefixes(TRUSTED_PACKAGES.toArray(String[]::new))
                .addPrefixes("[");
        config.getSerializationConfig().setJavaSerializationFilterConfig(filter);
        // Compact serialisation makes objects of any class by reflection, past both filters. Only an allow list
        // that is set and empty switches that off.
        JavaSerializationFilterConfig none = new JavaSerializationFilterConfig().setDefaultsDisabled(true);
        none.setWhitelist(new ClassFilter());
        config.getSerializationConfig().getCompactSerializationConfig().setZeroConfigFilter(none);
        if (ObjectInputFilter.Config.getSerialFilter() == null) {
            ObjectInputFilter.Config.setSerialFilter(ObjectInputFilter.Config.createFilter(
                    "maxdepth=64;" + String.join("**;", TRUSTED_PACKAGES) + "**;!*"));
        }
    }

    /** Left to itself, Hazelcast would choose among the machine's interfaces. */
    private record OwnAddress(InetSocketAddress address) implements MemberAddressProvider {
        @Override
        public InetSocketAddress getBindAddress() {
            return address;
        }

        @Override
        public InetSocketAddress getBindAddress(EndpointQualifier endpoint) {
            return address;
        }

        @Override
        public InetSocketAddress getPublicAddress() {
            return address;
        }

        @Override
        public InetSocketAddress getPublicAddress(EndpointQualifier endpoint) {
            return address;
        }
    }
}
