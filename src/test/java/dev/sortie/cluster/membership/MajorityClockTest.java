package dev.sortie.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No single wrong clock makes a job expire early. Times are minutes from the true one. */
class MajorityClockTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private static Instant at(String minutes) {
        return NOW.plus(Long.parseLong(minutes), ChronoUnit.MINUTES);
    }

    @ParameterizedTest
    @CsvSource({
        // own clock, other clocks, replicas, earliest, latest, own skew in seconds
        "0, '', 1, 0, 0, 0",
        "10, 0 0, 3, 0, 0, 600",
        "-10, 0 0, 3, 0, 0, -600",
        "0, 10 0, 3, 0, 0, 0",
        "10, 0, 3, 0, 10, 0",
        "-10, 0, 3, -10, 0, 0",
        "10, 10 0 0 0, 5, 0, 0, 600"
    })
    void followsTheMajority(String own, String others, int replicas, String earliest, String latest, long skew) {
        MajorityClock clock = new MajorityClock(
                Clock.fixed(at(own), ZoneOffset.UTC),
                () -> Stream.of(others.split(" "))
                        .filter(each -> !each.isEmpty())
                        .map(MajorityClockTest::at)
                        .toList(),
                () -> replicas);
        assertThat(clock.earliest()).isEqualTo(at(earliest));
        assertThat(clock.latest()).isEqualTo(at(latest));
        assertThat(clock.skewSeconds(at(own))).isEqualTo(skew);
    }

    @Test
    void oneClockOfThreeExpiresNothing() {
        assertThat(new MajorityClock(Clock.fixed(NOW, ZoneOffset.UTC), List::of, () -> 3).earliest())
                .isEqualTo(Instant.EPOCH);
    }
}
