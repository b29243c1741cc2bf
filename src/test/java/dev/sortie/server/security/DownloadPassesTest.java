package dev.sortie.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

/** A pass is good on any replica that has its key, for one path, for a time. */
class DownloadPassesTest {
    private static final String KEY = "the-key-that-alice-has";
    private static final String PATH = "/v1/jobs/a/result";

    private final String pass = replica(KEY, Duration.ZERO).pass("alice", PATH);

    private static DownloadPasses replica(String key, Duration later) {
        StandardEnvironment environment = new StandardEnvironment();
        Map<String, Object> keys = Map.of("sortie.api-keys.alice", key, "sortie.api-keys.bob", "the-key-that-bob-has");
        environment.getPropertySources().addFirst(new MapPropertySource("keys", keys));
        return new DownloadPasses(new ApiKeys(environment), Clock.fixed(Instant.EPOCH.plus(later), ZoneOffset.UTC));
    }

    @Test
    void anotherReplicaTakesItUntilItExpires() {
        assertThat(replica(KEY, DownloadPasses.LIFETIME.minusSeconds(1)).ownerOf(pass, PATH))
                .contains("alice");
        assertThat(replica(KEY, DownloadPasses.LIFETIME).ownerOf(pass, PATH)).isEmpty();
    }

    @Test
    void itIsBoundToItsPathExpiryAndKey() {
        assertThat(replica(KEY, Duration.ZERO).ownerOf(pass, "/v1/jobs/b/result"))
                .isEmpty();
        assertThat(replica(KEY, Duration.ZERO).ownerOf("9" + pass, PATH)).isEmpty();
        assertThat(replica(KEY + "-no-longer", Duration.ZERO).ownerOf(pass, PATH))
                .isEmpty();
    }
}
