package dev.sortie.server.api;

import dev.sortie.job.JobStatus;
import dev.sortie.job.Jobs;
import dev.sortie.job.catalog.JobTable.ListPosition;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.request.CallerNames;
import dev.sortie.job.request.Parameters;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One page of an owner's jobs, newest first. {@code next} is the {@code after} of the next page, or null at the end. */
record JobPage(List<JobView> jobs, @Nullable String next) {
    private static final long DEFAULT_SIZE = 100;
    private static final long MAX_SIZE = 1000;
    private static final Pattern CURSOR = Pattern.compile("(0[0-9]{18})-([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})");

    /** The requested page. {@code after} is a position in the list, so it stays valid if its job is deleted. */
    record Query(
            String owner,
            long limit,
            @Nullable ListPosition after,
            @Nullable JobState state) {
        static Query parse(Parameters parameters, String caller) {
            ListPosition after = parameters.text("after").map(JobPage::position).orElse(null);
            JobState state =
                    parameters.choice("state", List.of(JobState.values())).orElse(null);
            return new Query(
                    CallerNames.owner(parameters, caller),
                    parameters.number("limit", 1, MAX_SIZE).orElse(DEFAULT_SIZE),
                    after,
                    state);
        }
    }

    static JobPage of(Jobs all, String caller, Query query) {
        List<JobStatus> following = all.list(query.owner(), caller, query.after(), query.state(), query.limit() + 1);
        List<JobStatus> page = following.stream().limit(query.limit()).toList();
        String next = following.size() > page.size() ? cursor(page.getLast()) : null;
        return new JobPage(page.stream().map(JobView::of).toList(), next);
    }

    private static String cursor(JobStatus status) {
        Job job = status.manifest().job();
        return "%019d-%s".formatted(ChronoUnit.MICROS.between(Instant.EPOCH, job.createdAt()), job.uuid());
    }

    private static ListPosition position(String cursor) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
            throw Parameters.refuse("after", cursor, "the next of an earlier page");
        }
        return new ListPosition(
                Instant.EPOCH.plus(Long.parseLong(parts.group(1)), ChronoUnit.MICROS), UUID.fromString(parts.group(2)));
    }
}
