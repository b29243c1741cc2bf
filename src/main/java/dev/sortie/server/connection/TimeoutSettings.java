package dev.sortie.server.connection;

import static dev.sortie.server.config.BadSettingException.require;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code sortie} that say how long to wait.
 *
 * @param minRate the bytes that a client must move for each second that it is waited for; zero for any rate
 * @param minRateGrace how far it may fall behind that, and how long it may be silent
 * @param shutdownDelay how long requests are still accepted once readiness is down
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
        require(
                minRateGrace.toSeconds() >= 1 && minRateGrace.compareTo(Duration.ofDays(1)) <= 0,
                "sortie.min-rate-grace must be between 1s and 1d.");
        require(!shutdownDelay.isNegative(), "sortie.shutdown-delay must not be negative.");
        require(!shutdownGrace.isNegative(), "sortie.shutdown-grace must not be negative.");
    }
}
