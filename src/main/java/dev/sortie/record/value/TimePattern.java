package dev.sortie.record.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.text.Format;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses times strictly by a {@code java.time} pattern, in English, ignoring case. Omitted fields get fixed defaults. */
public final class TimePattern {
    private static final ZonedDateTime SAMPLE = ZonedDateTime.parse("2031-11-23T19:48:57.123456789Z[UTC]");

    /** Finds the season in a long zone name. "Irish Standard Time" is excluded, because it is Ireland's summer time. */
    private static final Pattern SEASON = Pattern.compile("(?i)(?<!Irish) (?:(Standard)|Daylight|Summer) Time");

    private static final int SECONDS_PER_HOUR = 3600;

    /** Unlike DateTimeFormatter, a Format reports an invalid value without the cost of an exception. */
    private final Format parser;

    private final @Nullable FixedTimePattern fixed;

    /**
     * Whether the offset comes only from a zone name, abbreviated or long. That needs correcting: the JDK maps the name to
     * a region and applies the region's offset on that date, so it would read EST in July as EDT.
     */
    private final boolean abbreviatedZone;

    private final boolean longZone;

    /** Rejects a pattern that cannot parse its own output back, since it would ignore part of each value. */
    public TimePattern(String pattern) {
        this.fixed = FixedTimePattern.of(pattern);
        String letters = pattern.replaceAll("'[^']*'", "");
        boolean named = letters.contains("z") && letters.chars().noneMatch(letter -> "xXZOV".indexOf(letter) >= 0);
        this.longZone = named && letters.contains("zzzz");
        this.abbreviatedZone = named && !longZone;
        try {
            DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
            this.parser = formatter.toFormat();
            String written = formatter.format(SAMPLE);
            Timestamp read = read(written);
            Instant instant = read == null ? null : Instant.ofEpochSecond(read.epochSecond(), read.nanos());
            if (instant == null
                    || written.isBlank()
                    || !written.equals(formatter.format(instant.atZone(SAMPLE.getZone())))) {
                throw invalid(pattern, "It does not determine a time");
            }
        } catch (IllegalArgumentException | DateTimeException | ClassCastException e) {
            // The JDK throws ClassCastException where a padded number is followed by another, as in pHmm.
            throw invalid(pattern, "It is not a java.time pattern").causedBy(e);
        }
    }

    private static ProblemException invalid(String pattern, String error) {
        return ErrorCode.INVALID_PARAMETER.because("by has the time pattern " + Problem.quote(pattern) + ". " + error
                + ". Write yyyy for the year, MM for the month, dd for the day, and HH:mm:ss or hh:mm a for the time.");
    }

    public @Nullable Timestamp read(byte[] text, int from, int to) {
        Timestamp quick = fixed == null ? null : fixed.read(text, from, to);
        return quick != null ? quick : read(new String(text, from, to - from, UTF_8));
    }

    @Nullable
    Timestamp read(String value) {
        String text = abbreviatedZone ? Zones.withOffsets(value) : value;
        ParsePosition position = new ParsePosition(0);
        TemporalAccessor parsed = (TemporalAccessor) parser.parseObject(text, position);
        if (parsed == null || position.getIndex() < text.length()) {
            return null;
        }
        LocalDate date = date(parsed);
        if (date == null) {
            return null;
        }
        LocalTime time = Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
        ZoneId zone = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC);
        if (abbreviatedZone && !(zone instanceof ZoneOffset) && !containsId(text, zone)) {
            return null;
        }
        long second = parsed.isSupported(ChronoField.INSTANT_SECONDS)
                ? parsed.getLong(ChronoField.INSTANT_SECONDS)
                : date.atTime(time).atZone(zone).toEpochSecond();
        Matcher season = longZone ? SEASON.matcher(text) : null;
        if (season != null && season.find()) {
            second = inSeason(date.atTime(time), zone, season.group(1) != null);
        }
        return new Timestamp(second, false, time.get(ChronoField.NANO_OF_SECOND));
    }

    private static boolean containsId(String text, ZoneId zone) {
        return text.toLowerCase(Locale.ROOT).contains(zone.getId().toLowerCase(Locale.ROOT));
    }

    /** The epoch second of a local time in the zone's standard or daylight time, whether or not that was in force. */
    private static long inSeason(LocalDateTime local, ZoneId zone, boolean standard) {
        Instant instant = local.atZone(zone).toInstant();
        long saving = zone.getRules().getDaylightSavings(instant).toSeconds();
        return local.toEpochSecond(zone.getRules().getStandardOffset(instant))
                - (standard ? 0 : saving == 0 ? SECONDS_PER_HOUR : saving);
    }

    private static @Nullable LocalDate date(TemporalAccessor parsed) {
        LocalDate whole = parsed.query(TemporalQueries.localDate());
        if (whole != null) {
            return whole;
        }
        long year = field(parsed, ChronoField.YEAR, EpochDays.SOME_YEAR);
        long month = field(parsed, ChronoField.MONTH_OF_YEAR, field(parsed, IsoFields.QUARTER_OF_YEAR, 1) * 3 - 2);
        long day = field(parsed, ChronoField.DAY_OF_MONTH, 1);
        try {
            return LocalDate.of(Math.toIntExact(year), Math.toIntExact(month), Math.toIntExact(day));
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    private static long field(TemporalAccessor parsed, TemporalField field, long otherwise) {
        return parsed.isSupported(field) ? parsed.getLong(field) : otherwise;
    }
}
