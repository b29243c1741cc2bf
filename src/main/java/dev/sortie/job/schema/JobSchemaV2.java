package dev.sortie.job.schema;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.SortRequest;
import dev.sortie.engine.SortStats;
import dev.sortie.engine.merge.MergeLimit;
import dev.sortie.engine.run.KeyPrefix;
import dev.sortie.engine.run.Run;
import dev.sortie.engine.run.RunOffset;
import dev.sortie.engine.run.RunSlice;
import dev.sortie.job.model.Attempt;
import dev.sortie.job.model.Claim;
import dev.sortie.job.model.Execution;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobName;
import dev.sortie.job.model.JobRequest;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.Progress;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.model.StoredRun;
import dev.sortie.job.task.RunChange;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.record.reader.InputStats;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How jobs, their runs and their errors are stored and sent. Members that format 1 lacks are nullable. */
final class JobSchemaV2 {
    private JobSchemaV2() {}

    record ManifestV2(
            Job job,
            JobState state,
            @Nullable Layout layout,
            List<Integer> accepted,
            SortedData contents,
            Map<Integer, Attempt> attempts,
            @Nullable Problem problem,
            @Nullable Map<Integer, String> digests,
            @Nullable Execution execution) {}

    record JobV2(
            UUID uuid,
            JobName name,
            Instant createdAt,
            JobRequest request,
            String keyEncoding,
            @Nullable Instant ttlFrom,
            @Nullable String traceParent) {}

    record NameV2(String owner, String id) {}

    record RequestV2(
            SortRequest sort,
            Duration ttl,
            int parts,
            int copies,
            @Nullable String filename,
            @Nullable List<String> inputs,
            @Nullable OutputSpec output,
            @Nullable List<String> readers,
            @Nullable Map<String, List<String>> parameters) {}

    record AttemptV2(UUID id, String process) {}

    record ClaimV2(String cluster, UUID attempt, long logIndex) {}

    record ProgressV2(long bytes, long records, long bytesWritten) {}

    record ProblemV2(
            ErrorKind category,
            String detail,
            @Nullable Long line,
            @Nullable String key,
            @Nullable Integer part,
            @Nullable Long limit,
            @Nullable List<Map<String, String>> fixes,
            @Nullable String code,
            @Nullable String file) {}

    record ContentsV2(
            List<StoredRun> runs,
            long inputBytes,
            InputStats tally,
            SortStats stats,
            Map<String, Long> shares,
            @Nullable Map<Integer, UnsortedLines> keptLines) {}

    record RunChangeV2(List<UUID> merged, SortedData added) {}

    record TallyV2(long records, long recordBytes, long invalidRecords, long keysFound) {}

    record StatsV2(int runs, long spilledBytes, int mergePasses) {}

    record CopiesV2(Run run, List<String> holders) {}

    record RunV2(
            UUID id,
            RunOffset end,
            int blocks,
            int largestBlock,
            @Nullable String least,
            @Nullable String greatest,
            @Nullable Long positionShift) {}

    record OffsetV2(long records, long bytes, long offset) {}

    record SliceV2(Run run, RunOffset from, RunOffset to) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record PositionV2(byte[] key, long position) {}

    record MergeLimitV2(
            int fanIn, long blockBytes, @Nullable Long smallRun) {}

    /** In each pair of conversions, {@code d} is the domain's value and {@code s} the stored one. */
    static void register(SchemaJson json) {
        json.map(Manifest.class, ManifestV2.class)
                .write(d -> new ManifestV2(
                        d.job(),
                        d.state(),
                        d.layout(),
                        d.accepted(),
                        d.contents(),
                        d.attempts(),
                        d.problem(),
                        d.digests().isEmpty() ? null : d.digests(),
                        d.execution()))
                .read(s -> new Manifest(
                        s.job,
                        s.state,
                        s.layout,
                        s.accepted,
                        s.contents,
                        s.attempts,
                        s.problem,
                        requireNonNullElse(s.digests, Map.of()),
                        s.execution));
        json.map(Job.class, JobV2.class)
                .write(d -> new JobV2(
                        d.uuid(),
                        d.name(),
                        d.createdAt(),
                        d.request(),
                        d.keyEncoding(),
                        d.ttlFrom().equals(d.createdAt()) ? null : d.ttlFrom(),
                        d.traceParent()))
                .read(s -> new Job(
                        s.uuid,
                        s.name,
                        s.createdAt,
                        s.request,
                        s.keyEncoding,
                        requireNonNullElse(s.ttlFrom, s.createdAt),
                        s.traceParent));
        json.map(JobName.class, NameV2.class)
                .write(d -> new NameV2(d.owner(), d.id()))
                .read(s -> new JobName(s.owner, s.id));
        json.map(JobRequest.class, RequestV2.class)
                .write(d -> new RequestV2(
                        d.sort(),
                        d.ttl(),
                        d.parts(),
                        d.copies(),
                        d.filename(),
                        d.inputs().isEmpty() ? null : d.inputs(),
                        d.output(),
                        d.readers().isEmpty() ? null : d.readers(),
                        d.parameters().isEmpty() ? null : d.parameters()))
                .read(s -> new JobRequest(
                        s.sort,
                        s.ttl,
                        s.parts,
                        s.copies,
                        s.filename,
                        requireNonNullElse(s.inputs, List.of()),
                        s.output,
                        requireNonNullElse(s.readers, List.of()),
                        requireNonNullElse(s.parameters, Map.of())));
        registerAttempts(json);
        json.map(Problem.class, ProblemV2.class).write(JobSchemaV2::write).read(JobSchemaV2::read);
        registerRuns(json);
    }

    private static void registerAttempts(SchemaJson json) {
        json.map(Attempt.class, AttemptV2.class)
                .write(d -> new AttemptV2(d.id(), d.process()))
                .read(s -> new Attempt(s.id, s.process));
        json.map(Claim.class, ClaimV2.class)
                .write(d -> new ClaimV2(d.cluster(), d.attempt(), d.logIndex()))
                .read(s -> new Claim(s.cluster, s.attempt, s.logIndex));
        json.map(Progress.class, ProgressV2.class)
                .write(d -> new ProgressV2(d.bytes(), d.records(), d.bytesWritten()))
                .read(s -> new Progress(s.bytes, s.records, s.bytesWritten));
    }

    private static ProblemV2 write(Problem d) {
        List<Map<String, String>> fixes = d.fixes().isEmpty() ? null : d.fixes();
        String code = d.code().name();
        return new ProblemV2(d.kind(), d.detail(), d.line(), d.key(), d.part(), d.limit(), fixes, code, d.file());
    }

    private static Problem read(ProblemV2 s) {
        ErrorCode code = ErrorCode.of(s.code, s.category);
        return new Problem(
                code, s.detail, s.file, s.line, s.key, s.part, s.limit, requireNonNullElse(s.fixes, List.of()));
    }

    private static RunV2 write(Run d) {
        Run.Keys keys = d.keys();
        return new RunV2(
                d.id(),
                d.end(),
                d.blocks(),
                d.largestBlock(),
                keys == null ? null : keys.least().hex(),
                keys == null ? null : keys.greatest().hex(),
                d.positionShift() == 0 ? null : d.positionShift());
    }

    private static Run read(RunV2 s) {
        Run.Keys keys = s.least == null || s.greatest == null
                ? null
                : new Run.Keys(new KeyPrefix(s.least), new KeyPrefix(s.greatest));
        return new Run(s.id, s.end, s.blocks, s.largestBlock, keys, requireNonNullElse(s.positionShift, 0L));
    }

    private static void registerRuns(SchemaJson json) {
        json.map(SortedData.class, ContentsV2.class)
                .write(d -> new ContentsV2(
                        d.runs(),
                        d.inputBytes(),
                        d.inputStats(),
                        d.stats(),
                        d.shares(),
                        d.keptLines().isEmpty() ? null : d.keptLines()))
                .read(s -> new SortedData(
                        s.runs, s.inputBytes, s.tally, s.stats, s.shares, requireNonNullElse(s.keptLines, Map.of())));
        json.map(RunChange.class, RunChangeV2.class)
                .write(d -> new RunChangeV2(d.merged(), d.added()))
                .read(s -> new RunChange(s.merged, s.added));
        json.map(InputStats.class, TallyV2.class)
                .write(d -> new TallyV2(d.records(), d.recordBytes(), d.invalidRecords(), d.keysFound()))
                .read(s -> new InputStats(s.records, s.recordBytes, s.invalidRecords, s.keysFound));
        json.map(SortStats.class, StatsV2.class)
                .write(d -> new StatsV2(d.runs(), d.spilledBytes(), d.mergePasses()))
                .read(s -> new SortStats(s.runs, s.spilledBytes, s.mergePasses));
        json.map(StoredRun.class, CopiesV2.class)
                .write(d -> new CopiesV2(d.run(), d.holders()))
                .read(s -> new StoredRun(s.run, s.holders));
        json.map(Run.class, RunV2.class).write(JobSchemaV2::write).read(JobSchemaV2::read);
        json.map(RunOffset.class, OffsetV2.class)
                .write(d -> new OffsetV2(d.records(), d.bytes(), d.offset()))
                .read(s -> new RunOffset(s.records, s.bytes, s.offset));
        json.map(RunSlice.class, SliceV2.class)
                .write(d -> new SliceV2(d.run(), d.from(), d.to()))
                .read(s -> new RunSlice(s.run, s.from, s.to));
        json.map(SortPosition.class, PositionV2.class)
                .write(d -> new PositionV2(d.key(), d.position()))
                .read(s -> new SortPosition(s.key, s.position));
        json.map(MergeLimit.class, MergeLimitV2.class)
                .write(d -> new MergeLimitV2(d.fanIn(), d.blockBytes(), d.smallRun() == 0 ? null : d.smallRun()))
                .read(s -> new MergeLimit(s.fanIn, s.blockBytes, requireNonNullElse(s.smallRun, 0L)));
    }
}
