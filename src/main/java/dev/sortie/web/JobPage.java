package dev.sortie.web;

import dev.sortie.engine.Parameters;
import dev.sortie.job.Job;
import dev.sortie.job.Manifest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of a caller's jobs, newest first.
 *
 * @param next the {@code after} that gives the following page; null on the last
 */
record JobPage(List<JobView> jobs, @Nullable String next) {
    private static final long USUAL_SIZE = 100;
    private static final long LARGEST_SIZE = 1000;
    private static final Pattern CURSOR = Pattern.compile("[0-9]{19}-[0-9a-f-]{36}");

    /** Which page is wanted. A cursor is a place in the order, so it stays good if its job is deleted. */
    record Query(long limit, @Nullable String after) {
        static Query parse(Parameters parameters) {
            String after = parameters.text("after").orElse(null);
            if (after != null && !CURSOR.matcher(after).matches()) {
                throw Parameters.refuse("after", after, "the next of an earlier page");
            }
            return new Query(parameters.number("limit", 1, LARGEST_SIZE).orElse(USUAL_SIZE), after);
        }
    }

    static JobPage of(Stream<Manifest> all, Query query) {
        String after = query.after();
        List<Map.Entry<String, Manifest>> following = all.map(manifest -> Map.entry(cursor(manifest.job()), manifest))
                .filter(entry -> after == null || entry.getKey().compareTo(after) < 0)
                .sorted(Map.Entry.<String, Manifest>comparingByKey().reversed())
                .toList();
        return new JobPage(
                following.stream()
                        .limit(query.limit())
                        .map(entry -> JobView.of(entry.getValue()))
                        .toList(),
                following.size() > query.limit()
                        ? following.get((int) query.limit() - 1).getKey()
                        : null);
    }

    private static String cursor(Job job) {
        return "%019d-%s".formatted(ChronoUnit.MICROS.between(Instant.EPOCH, job.createdAt()), job.uuid());
    }
}
