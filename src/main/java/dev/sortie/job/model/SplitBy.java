package dev.sortie.job.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** What {@code split-by} makes a directory for: each value of the first key, or each unit of time in UTC. */
public enum SplitBy {
    VALUE(ChronoUnit.FOREVER, ""),
    HOUR(ChronoUnit.HOURS, "uuuu-MM-dd'T'HH"),
    DAY(ChronoUnit.DAYS, "uuuu-MM-dd"),
    MONTH(ChronoUnit.MONTHS, "uuuu-MM"),
    YEAR(ChronoUnit.YEARS, "uuuu");

    private final ChronoUnit unit;
    private final String pattern;

    SplitBy(ChronoUnit unit, String pattern) {
        this.unit = unit;
        this.pattern = pattern;
    }

    /** The start of the unit that holds {@code time}. */
    public LocalDateTime truncate(LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        return switch (this) {
            case YEAR -> day.withDayOfYear(1);
            case MONTH -> day.withDayOfMonth(1);
            default -> time.truncatedTo(unit);
        };
    }

    public LocalDateTime next(LocalDateTime start) {
        return start.plus(1, unit);
    }

    public String format(LocalDateTime start) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(start);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
