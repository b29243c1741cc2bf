package dev.sortie.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

/** A pass is good on any replica that has the signing key, for one caller and one job, for a time. */
class DownloadPassesTest {
    private static final String KEY = "the key of the cluster";
    private static final String PATH = "/v1/jobs/a/result";

    private final DownloadPasses now = replica(KEY, Duration.ZERO);
    private final String pass = now.pass("alice", null, PATH);

    private static DownloadPasses replica(String key, Duration later) {
        return new DownloadPasses(
                () -> key.getBytes(UTF_8),
                caller -> !caller.equals("gone"),
                Clock.fixed(Instant.EPOCH.plus(later), ZoneOffset.UTC));
    }

    @Test
    void anotherReplicaTakesItUntilItExpires() {
        assertThat(replica(KEY, DownloadPasses.LIFETIME.minusSeconds(1)).callerOf(pass, null, PATH))
                .contains("alice");
        assertThat(replica(KEY, DownloadPasses.LIFETIME).callerOf(pass, null, PATH))
                .isEmpty();
    }

    @Test
    void itIsBoundToItsJobCallerExpiryAndKey() {
        assertThat(now.callerOf(pass, "alice", PATH)).contains("alice");
        assertThat(now.callerOf(pass, "bob", PATH)).isEmpty();
        assertThat(now.callerOf(pass, null, "/v1/jobs/b/result")).isEmpty();
        assertThat(now.callerOf(pass.replaceFirst("\\.61", ".41"), "alice", PATH))
                .isEmpty();
        assertThat(now.callerOf(pass.replaceFirst("\\.61", ".6"), null, PATH)).isEmpty();
        assertThat(now.callerOf("9" + pass, null, PATH)).isEmpty();
        assertThat(replica(KEY + " no longer", Duration.ZERO).callerOf(pass, null, PATH))
                .isEmpty();
    }

    @Test
    void itEndsWithItsCaller() {
        assertThat(now.callerOf(now.pass("gone", null, PATH), null, PATH)).isEmpty();
    }
}
