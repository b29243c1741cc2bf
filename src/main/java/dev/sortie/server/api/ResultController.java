package dev.sortie.server.api;

import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.ResultPart;
import dev.sortie.job.JobResult;
import dev.sortie.job.Jobs;
import dev.sortie.job.model.JobName;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.record.codec.Compression;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.server.api.Preconditions.Target;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRange;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/jobs/{id}/result}: the whole result, a page or a shard, or a byte range of any of these. */
@RestController
record ResultController(Jobs jobs, Engine engine) {
    private static final int MAX_SHARDS = 100_000;

    /** A private cache may keep a result, but must revalidate each use, since the job or the API key may be gone. */
    private static final String REVALIDATE = "private, no-cache";

    /** The part of the result that the query selects: a shard, or a page if {@code shards == 0}. */
    private record Query(long offset, long limit, int shard, int shards, Compression compression) {
        static Query parse(Parameters parameters, EngineSettings settings) {
            Optional<Long> offset = parameters.number("offset", 0, Long.MAX_VALUE);
            Optional<Long> limit = parameters.number("limit", 0, Long.MAX_VALUE);
            Optional<Long> shards = parameters.number("shards", 1, MAX_SHARDS);
            Optional<Long> shard = parameters.number("shard", 1, shards.orElse((long) MAX_SHARDS));
            if (shard.isPresent() != shards.isPresent()) {
                throw ErrorCode.INVALID_PARAMETER.because("shard and shards go together.");
            }
            if (shard.isPresent() && (offset.isPresent() || limit.isPresent())) {
                throw ErrorCode.INVALID_PARAMETER.because(
                        "Ask for a shard, or for a page by offset and limit, not for both.");
            }
            return new Query(
                    offset.orElse(0L),
                    limit.orElse(LimitSpec.NO_LIMIT),
                    shard.orElse(0L).intValue(),
                    shards.orElse(0L).intValue(),
                    SortParameters.compression(parameters, settings));
        }

        ResultPart from(MergedResult result) throws IOException {
            return shards == 0 ? result.page(offset, limit) : result.shard(shard - 1, shards);
        }
    }

    @GetMapping("/v1/jobs/{id}/result")
    void result(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = Requests.query(request, parameters -> Query.parse(parameters, engine.settings()));
        boolean plain = query.compression().isNone();
        try (JobResult job = jobs.open(new JobName(Requests.owner(request), id))) {
            ETag tag = Preconditions.tagOf(job.manifest().job());
            // The compressed bytes vary with the number of threads, so their ETag is weak.
            response.setHeader(HttpHeaders.ETAG, new ETag(tag.tag(), !plain).formattedTag());
            response.setHeader(HttpHeaders.ACCEPT_RANGES, plain ? "bytes" : "none");
            response.setHeader(HttpHeaders.CACHE_CONTROL, REVALIDATE);
            if (Preconditions.isNotModified(request, Target.of(job.manifest().job()))) {
                response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
                return;
            }
            ResultPart part = query.from(job.merged());
            HttpRange range = plain ? range(request, tag.formattedTag()) : null;
            Result result = range == null ? part.whole() : partial(part, range, response);
            String inputName =
                    Objects.requireNonNullElse(job.manifest().job().request().filename(), id);
            new ResultResponse(engine.metrics(), request, response, query.compression(), inputName)
                    .send(job.layout(), job.manifest().contents().inputStats(), result, job::checkNotDeleted);
        }
    }

    /** The range to serve, or null for the whole. RFC 9110 lets a server ignore multiple or malformed ranges. */
    private static @Nullable HttpRange range(HttpServletRequest request, String tag) {
        String condition = request.getHeader(HttpHeaders.IF_RANGE);
        if (!request.getMethod().equals("GET") || (condition != null && !condition.equals(tag))) {
            return null;
        }
        try {
            List<HttpRange> ranges = HttpRange.parseRanges(request.getHeader(HttpHeaders.RANGE));
            return ranges.size() == 1 ? ranges.getFirst() : null;
        } catch (IllegalArgumentException unreadable) {
            return null;
        }
    }

    private static Result partial(ResultPart part, HttpRange range, HttpServletResponse response) throws IOException {
        long length = part.length();
        long first = range.getRangeStart(length);
        if (first >= length) {
            response.setHeader(HttpHeaders.CONTENT_RANGE, "bytes */" + length);
            throw ErrorCode.RANGE_NOT_SATISFIABLE.because("The result has only " + length + " bytes.");
        }
        long last = range.getRangeEnd(length);
        response.setStatus(HttpServletResponse.SC_PARTIAL_CONTENT);
        response.setHeader(HttpHeaders.CONTENT_RANGE, "bytes " + first + "-" + last + "/" + length);
        return part.range(first, last + 1);
    }
}
