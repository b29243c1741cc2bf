package dev.sortie.cluster.membership;

import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.instance.impl.DefaultNodeContext;
import com.hazelcast.instance.impl.DefaultNodeExtension;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.instance.impl.NodeExtension;
import com.hazelcast.nio.MemberSocketInterceptor;
import dev.sortie.cluster.peer.Challenge;
import dev.sortie.cluster.peer.ClusterSecret;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the {@link Challenge} on every connection of the member port, so that no unauthenticated byte is deserialised.
 * Open-source Hazelcast ignores a configured interceptor, so this uses internal API. {@code MemberGuardTest} fails if
 * an upgrade stops calling it.
 */
final class MemberGuard extends DefaultNodeContext implements MemberSocketInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(MemberGuard.class);

    private final Challenge challenge;
    private final Set<SocketAddress> refusedBy = ConcurrentHashMap.newKeySet();

    MemberGuard(ClusterSecret secret) {
        this.challenge = new Challenge(secret, "member port");
    }

    @Override
    public NodeExtension createNodeExtension(Node owner) {
        return new DefaultNodeExtension(owner) {
            @Override
            public MemberSocketInterceptor getSocketInterceptor(EndpointQualifier endpoint) {
                return MemberGuard.this;
            }
        };
    }

    @Override
    public void init(Properties properties) {}

    @Override
    public void onAccept(Socket socket) throws IOException {
        challenge.accept(socket);
    }

    @Override
    public void onConnect(Socket socket) throws IOException {
        SocketAddress member = socket.getRemoteSocketAddress();
        try {
            challenge.connect(socket);
            refusedBy.remove(member);
        } catch (EOFException | SocketException e) {
            if (refusedBy.add(member)) {
                LOG.warn(
                        "The member at {} broke the challenge off. Unless it has just stopped, its cluster.secret differs.",
                        member);
            }
            throw e;
        }
    }
}
