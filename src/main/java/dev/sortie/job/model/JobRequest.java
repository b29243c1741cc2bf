package dev.sortie.job.model;

import static java.util.Objects.requireNonNull;

import dev.sortie.engine.SortRequest;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job as it was asked for.
 *
 * @param parts how many parts it waits for; 0 if its body comes with the request
 * @param copies on how many replicas each run is kept
 * @param filename what the caller calls the input, if it said so
 */
public record JobRequest(
        SortRequest sort,
        Duration ttl,
        int parts,
        int copies,
        @Nullable String filename) {
    public static final int MAX_PARTS = 10_000;

    private static final Pattern FILENAME = Pattern.compile("[^/\\\\\\p{Cc}]{1,255}");
    private static final Pattern DURATION = Pattern.compile("([0-9]{1,9})([smhd])");
    private static final Map<String, ChronoUnit> UNITS =
            Map.of("s", ChronoUnit.SECONDS, "m", ChronoUnit.MINUTES, "h", ChronoUnit.HOURS, "d", ChronoUnit.DAYS);

    public static JobRequest parse(Parameters parameters, Duration maxTtl, int replicas) {
        return new JobRequest(
                SortParameters.parse(parameters),
                parameters.text("ttl").map(text -> ttl(text, maxTtl)).orElse(maxTtl),
                parameters.number("parts", 1, MAX_PARTS).orElse(0L).intValue(),
                parameters.number("copies", 1, replicas).map(Long::intValue).orElse(Math.min(2, replicas)),
                parameters.parsed("filename", JobRequest::filename));
    }

    private static String filename(String text) {
        if (!FILENAME.matcher(text).matches()) {
            throw Parameters.refuse(
                    "filename", text, "a name of 1 to 255 characters, without slashes or control characters");
        }
        return text;
    }

    private static Duration ttl(String text, Duration maxTtl) {
        Matcher matcher = DURATION.matcher(text);
        Duration ttl = matcher.matches()
                ? Duration.of(Long.parseLong(matcher.group(1)), requireNonNull(UNITS.get(matcher.group(2))))
                : Duration.ZERO;
        if (ttl.isZero() || ttl.compareTo(maxTtl) > 0) {
            throw Parameters.refuse(
                    "ttl", text, "a time such as 90s, 30m or 24h, of at most " + maxTtl.toSeconds() + "s");
        }
        return ttl;
    }

    public int partCount() {
        return Math.max(1, parts);
    }
}
