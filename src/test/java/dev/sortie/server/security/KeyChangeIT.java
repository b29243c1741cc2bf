package dev.sortie.server.security;

import static dev.sortie.server.security.EndpointAccessIT.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Client;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Lines;
import dev.sortie.testing.OpenIdProvider;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three replicas, each with a mounted Secret of its own, which changes at a time of its own. */
@Timeout(300)
@Tag("slow")
class KeyChangeIT {
    private static final String OLD = Lines.SECRET + "-old-of-alice";
    private static final String NEW = Lines.SECRET + "-new-of-alice";
    private static final String RESULT = "/v1/jobs/kept/result";

    @TempDir
    Path home;

    private final List<SecretVolume> secrets = new ArrayList<>();
    private final List<Service> replicas = new ArrayList<>();
    private final AtomicInteger rounds = new AtomicInteger();
    private final AtomicBoolean loading = new AtomicBoolean(true);
    private final List<CompletableFuture<Void>> load = new ArrayList<>();
    private volatile String key = OLD;

    /** {@link Fleet} cannot do this, as it asks for the members without a key. */
    @BeforeEach
    void start() throws IOException {
        List<String> addresses = Stream.generate(Fleet::freeAddress).limit(3).toList();
        for (String address : addresses) {
            SecretVolume secret =
                    new SecretVolume(Files.createTempDirectory(home, "secrets")).write(Map.of("alice", OLD));
            secrets.add(secret);
            Service replica = OpenIdProvider.shared()
                    .trustedBy(Service.prepare())
                    .with("sortie.memory", "32MB")
                    .with("sortie.cluster.address", address)
                    .with("sortie.cluster.members", String.join(",", addresses))
                    .with("sortie.cluster.secret", Fleet.SECRET)
                    .with("spring.config.import", "configtree:" + secret.directory() + "/");
            replicas.add(replica);
            replica.launch();
        }
        await().atMost(Duration.ofMinutes(3)).until(() -> replicas.stream().allMatch(Service::isReady));
    }

    @AfterEach
    void stop() throws IOException {
        loading.set(false);
        replicas.forEach(Service::close);
        for (Service replica : replicas) {
            assertThat(replica.log()).doesNotContain(Lines.SECRET);
        }
    }

    @Test
    void aKeyIsChangedUnderLoadWithNoRefusal() throws IOException {
        String[] reader = as(OpenIdProvider.shared().token("dave"));
        await().atMost(Fleet.RECOVERY)
                .until(() -> client(0)
                                .put("/v1/jobs/kept?readers=oidc:dave", "b\na\n", as(OLD))
                                .status()
                        == 201);
        client(1).get(RESULT + "?owner=alice", pass(0, reader)).expectResult("a\nb\n");
        for (int replica = 0; replica < 3; replica++) {
            int own = replica;
            load.add(CompletableFuture.runAsync(
                    () -> call(own), Thread.ofPlatform().daemon()::start));
        }

        changeEach(OLD + "," + NEW, replica -> replica.get("/v1/jobs", as(NEW)).status() == 200);
        String[] passOfOldKey = pass(0, as(OLD));
        key = NEW;
        awaitLoad();
        changeEach(NEW, replica -> replica.get("/v1/jobs", as(OLD)).status() == 401);
        client(2).get(RESULT, passOfOldKey).expectResult("a\nb\n");
        changeEach("", _ -> true);
        await().until(() -> replicas.getLast().log().contains("stay as they were"));
        awaitLoad();
        loading.set(false);
        load.forEach(CompletableFuture::join);

        secrets.getFirst().write(Map.of());
        await().until(() -> client(0).get("/v1/jobs", as(NEW)).status() == 401);
        client(0).get("/v1/jobs").expect(401);
        client(0).get(RESULT, pass(1, as(NEW))).expect(401);
    }

    private Client client(int replica) {
        return replicas.get(replica % replicas.size()).client();
    }

    private String[] pass(int replica, String[] caller) {
        String cookie = client(replica)
                .post("/v1/jobs/kept/pass?owner=alice", "", caller)
                .expect(204)
                .header("Set-Cookie");
        return new String[] {"Cookie", cookie.split(";")[0]};
    }

    /** Sorts, reads, and downloads from the next replica with a pass of this one. Any other answer than success ends it. */
    private void call(int replica) {
        while (loading.get()) {
            client(replica).post("/v1/sort", "b\na\n", as(key)).expectResult("a\nb\n");
            client(replica).get(RESULT, as(key)).expectResult("a\nb\n");
            client(replica + 1).get(RESULT, pass(replica, as(key))).expectResult("a\nb\n");
            rounds.incrementAndGet();
        }
    }

    private void changeEach(String keys, Predicate<Client> hasChanged) throws IOException {
        for (int replica = 0; replica < 3; replica++) {
            Client client = client(replica);
            secrets.get(replica).write(Map.of("alice", keys));
            await().until(() -> hasChanged.test(client));
            awaitLoad();
        }
    }

    private void awaitLoad() {
        int target = rounds.get() + 15;
        await().atMost(Fleet.RECOVERY).until(() -> {
            load.forEach(caller -> caller.getNow(null));
            return rounds.get() >= target;
        });
    }
}
