package dev.sortie.benchmark.data;

import static dev.sortie.benchmark.data.RandomValues.COUNTRIES;
import static dev.sortie.benchmark.data.RandomValues.alphanumeric;
import static dev.sortie.benchmark.data.RandomValues.money;
import static dev.sortie.benchmark.data.RandomValues.oneOf;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Nested NDJSON events of about 240 bytes each. The timestamps span only 30 days, so some are duplicates.
 *
 * @param users the exclusive upper bound of the user ids, which are uniform from 0
 */
public record Events(int users) implements Dataset {
    public static final String USER = "user.id";

    private static final int DEFAULT_USERS = 1_000_000;
    private static final int MEAN_BYTES = 240;
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    private static final long SPAN_MILLIS = Duration.ofDays(30).toMillis();
    private static final DateTimeFormatter TO_MILLIS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter();
    private static final List<String> TYPES = List.of("click", "view", "purchase", "refund", "signup");
    private static final List<String> TAGS = List.of("mobile", "desktop", "promo", "organic", "returning", "beta");

    public Events() {
        this(DEFAULT_USERS);
    }

    /** Has as many possible users as make a mean of {@code events} for each in {@code size} bytes. */
    public static Events perUser(double events, long size) {
        return new Events(Math.max(1, (int) (size / (MEAN_BYTES * events))));
    }

    @Override
    public String fileName() {
        return users == DEFAULT_USERS ? "events.ndjson" : "events-of-" + users + ".ndjson";
    }

    @Override
    public Format format() {
        return Format.NDJSON;
    }

    @Override
    public String record(long sequence, RandomGenerator random) {
        return "{\"seq\":" + sequence
                + ",\"type\":\"" + oneOf(TYPES, random)
                + "\",\"user\":{\"id\":" + random.nextInt(users)
                + ",\"country\":\"" + oneOf(COUNTRIES, random)
                + "\",\"name\":\"" + alphanumeric(random.nextInt(6, 16), random)
                + "\",\"verified\":" + random.nextBoolean()
                + "},\"ts\":\"" + TO_MILLIS.format(START.plusMillis(random.nextLong(SPAN_MILLIS)))
                + "\",\"tags\":[\"" + oneOf(TAGS, random) + "\",\"" + oneOf(TAGS, random)
                + "\"],\"amount\":" + money(random)
                + ",\"items\":" + random.nextInt(1, 20)
                + ",\"note\":\"" + alphanumeric(random.nextInt(20, 60), random) + "\"}";
    }
}
