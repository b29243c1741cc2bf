package dev.sortie.server.connection;

import static dev.sortie.server.config.BadSettingException.require;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The timeouts under {@code sortie}.
 *
 * @param minRate the bytes a client must transfer per second that the service waits for it; 0 disables the check
 * @param minRateGrace how far a client may fall behind that rate, and how long it may be silent
 * @param shutdownDelay how long requests are still accepted after the readiness probe starts to fail
 * @param shutdownGrace how long running requests then have to finish
 */
@ConfigurationProperties("sortie")
record TimeoutSettings(
        @DefaultValue("16KB") DataSize minRate,
        @DefaultValue("60s") Duration minRateGrace,
        @DefaultValue("0s") Duration shutdownDelay,
        @DefaultValue("30s") Duration shutdownGrace) {

    TimeoutSettings {
        require(!minRate.isNegative(), "sortie.min-rate must not be negative.");
        boolean graceInRange = minRateGrace.toSeconds() >= 1 && minRateGrace.compareTo(Duration.ofDays(1)) <= 0;
        require(graceInRange, "sortie.min-rate-grace must be between 1s and 1d.");
        require(!shutdownDelay.isNegative(), "sortie.shutdown-delay must not be negative.");
        require(!shutdownGrace.isNegative(), "sortie.shutdown-grace must not be negative.");
    }
}
