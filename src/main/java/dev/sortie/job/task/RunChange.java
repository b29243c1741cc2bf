package dev.sortie.job.task;

import dev.sortie.job.model.SortedData;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** New runs, with the ids of the runs that were merged into them. */
public record RunChange(List<UUID> merged, SortedData added) {
    public static final RunChange NONE = new RunChange(List.of(), SortedData.NONE);

    public RunChange plus(RunChange other) {
        return new RunChange(
                Stream.concat(merged.stream(), other.merged.stream()).toList(), added.plus(other.added));
    }
}
