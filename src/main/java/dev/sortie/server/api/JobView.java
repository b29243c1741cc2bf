package dev.sortie.server.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.engine.SortStats;
import dev.sortie.job.JobStatus;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.OutputSpec;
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
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String owner,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> readers,
        JobState state,
        @Nullable String filename,
        Map<String, List<String>> parameters,
        @Nullable Format format,
        @Nullable Map<String, String> dialect,
        @Nullable String order,
        @Nullable String unique,
        long inputBytes,
        long inputRecords,
        long invalidRecords,
        @Nullable Long outputRecords,
        Instant createdAt,
        Instant expiresAt,
        @Nullable Parts parts,
        @Nullable ProgressView progress,
        @Nullable Output output,
        List<Share> replicas,
        SortStats stats,
        @Nullable ProblemView problem) {

    record Parts(int expected, List<Integer> accepted) {}

    /** {@code files} and {@code bytes} are given once the job has succeeded. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Output(
            String path, @Nullable Integer files, @Nullable Long bytes) {
        static Output of(OutputSpec spec, Manifest manifest) {
            Execution.Totals totals = manifest.state() == JobState.SUCCEEDED
                    ? requireNonNull(manifest.execution()).totals()
                    : null;
            String path = spec.path().toString();
            return totals == null
                    ? new Output(path, null, null)
                    : new Output(path, totals.outputFiles(), totals.bytesWritten());
        }
    }

    record Share(String name, long records) {}

    static JobView of(JobStatus status) {
        Manifest manifest = status.manifest();
        Job job = manifest.job();
        Layout layout = manifest.layout();
        SortedData contents = manifest.contents();
        Execution execution = manifest.execution();
        OutputSpec output = job.request().output();
        // A job that is cleaning up has not failed yet.
        Problem problem = manifest.isExecuting() ? null : manifest.problem();
        ReadOptions options = job.options();
        return new JobView(
                job.name().id(),
                job.name().owner(),
                job.request().readers(),
                status.state(),
                job.request().filename(),
                job.request().parameters(),
                layout == null ? options.format() : layout.dialect().format(),
                layout == null ? null : layout.parameters(options, contents.footerRows()),
                layout == null ? null : layout.order(),
                layout == null ? null : layout.unique(),
                contents.inputBytes() + status.progress().bytes(),
                contents.inputStats().records() + status.progress().records(),
                contents.inputStats().invalidRecords(),
                manifest.outputRecords(),
                job.createdAt(),
                job.expiresAt(),
                job.request().parts() == 0 ? null : new Parts(job.request().parts(), manifest.accepted()),
                execution == null ? null : ProgressView.of(status, execution),
                output == null ? null : Output.of(output, manifest),
                contents.shares().entrySet().stream()
                        .map(share -> new Share(share.getKey(), share.getValue()))
                        .toList(),
                contents.stats(),
                problem == null ? null : ProblemView.of(problem));
    }
}
