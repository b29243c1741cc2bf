package dev.sortie.server.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.SortStats;
import dev.sortie.job.JobStatus;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.runtime.error.Problem;
import dev.sortie.server.error.ProblemView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job as the API shows it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record JobView(
        String id,
        JobState state,
        @Nullable String filename,
        @Nullable Format format,
        @Nullable Map<String, String> dialect,
        @Nullable String order,
        long inputBytes,
        long inputRecords,
        long invalidRecords,
        Instant createdAt,
        Instant expiresAt,
        @Nullable Parts parts,
        List<Share> replicas,
        SortStats stats,
        @Nullable ProblemView problem) {

    record Parts(int expected, List<Integer> accepted) {}

    record Share(String name, long records) {}

    static JobView of(JobStatus status) {
        Manifest manifest = status.manifest();
        Job job = manifest.job();
        Layout layout = manifest.layout();
        SortedData contents = manifest.contents();
        Problem problem = manifest.problem();
        ReadOptions options = job.request().sort().options();
        return new JobView(
                job.name().id(),
                manifest.state(),
                job.request().filename(),
                layout == null ? options.format() : layout.dialect().format(),
                layout == null ? null : layout.parameters(options, contents.footerRows()),
                layout == null ? null : layout.order(),
                contents.inputBytes() + status.progress().bytes(),
                contents.inputStats().records() + status.progress().records(),
                contents.inputStats().invalidRecords(),
                job.createdAt(),
                job.expiresAt(),
                job.request().parts() == 0 ? null : new Parts(job.request().parts(), manifest.accepted()),
                contents.shares().entrySet().stream()
                        .map(share -> new Share(share.getKey(), share.getValue()))
                        .toList(),
                contents.stats(),
                problem == null ? null : ProblemView.of(problem));
    }
}
