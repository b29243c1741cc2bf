package dev.sortie.job.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task of a job. {@code index} counts the tasks of its kind from 0. */
public record TaskId(Kind kind, int index) {

    /** Leaves room for further kinds, since {@link #part} is stored. */
    private static final int KIND_CODES = 16;

    /** The kinds of task, in the order in which they run. */
    public enum Kind {
        /** Infers the layout, and cuts the input into ranges. */
        PLAN(1),
        /** Sorts a range into runs. If it is the only one, it writes the output too. */
        SORT(2),
        /** Merges the runs of one replica, if they are too many. Its index is that of the replica's first sort task. */
        MERGE(3),
        /** Cuts the result into ranges. */
        PARTITION(4),
        /** Merges a range of the result, and writes it as drafts. */
        WRITE(5),
        /** Publishes the drafts. */
        COMMIT(6),
        /** Removes the drafts of a job that has failed or is deleted. */
        CLEANUP(7);

        private final int code;

        Kind(int code) {
            this.code = code;
        }

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The only task of a kind. */
    public static TaskId of(Kind kind) {
        return new TaskId(kind, 0);
    }

    /** The task whose attempt a manifest lists under {@code part}, or null if that is an upload or a compaction. */
    public static @Nullable TaskId ofPart(int part) {
        return Stream.of(Kind.values())
                .filter(kind -> kind.code == -part % KIND_CODES)
                .map(kind -> new TaskId(kind, -part / KIND_CODES))
                .findAny()
                .orElse(null);
    }

    /** Whether the task reads runs that other tasks have made. */
    public boolean readsRuns() {
        return kind == Kind.MERGE || kind == Kind.PARTITION || kind == Kind.WRITE;
    }

    /** The number under which a manifest lists an attempt at this task. It is negative, unlike those of parts. */
    public int part() {
        return -(index * KIND_CODES + kind.code);
    }
}
