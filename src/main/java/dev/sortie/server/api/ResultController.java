package dev.sortie.server.api;

import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.engine.result.Lookup;
import dev.sortie.engine.result.MergedResult;
import dev.sortie.engine.result.Result;
import dev.sortie.engine.result.ResultPart;
import dev.sortie.job.JobResult;
import dev.sortie.job.Jobs;
import dev.sortie.job.model.Job;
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
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRange;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/jobs/{id}/result}: the whole result, a page, a lookup or a shard, or a byte range of any of these. */
@RestController
record ResultController(Jobs jobs, Engine engine) {
    private static final int MAX_SHARDS = 100_000;

    /** A private cache may keep a result, but must revalidate each use, since the job or the API key may be gone. */
    private static final String REVALIDATE = "private, no-cache";

    /** The part of the result that the query selects: a shard or, if {@code shards == 0}, a page of the lookup. */
    private record Query(
            JobName job, Lookup lookup, long offset, long limit, int shard, int shards, Compression compression) {
        static Query parse(JobName job, Parameters parameters, EngineSettings settings) {
            Optional<Long> offset = parameters.number("offset", 0, Long.MAX_VALUE);
            Optional<Long> limit = parameters.number("limit", 0, Long.MAX_VALUE);
            Optional<Long> shards = parameters.number("shards", 1, MAX_SHARDS);
            Optional<Long> shard = parameters.number("shard", 1, shards.orElse((long) MAX_SHARDS));
            if (shard.isPresent() != shards.isPresent()) {
                throw ErrorCode.INVALID_PARAMETER.because("shard and shards go together.");
            }
            Lookup lookup = new Lookup(parameters.all("key"), parameters.all("from"), parameters.all("to"));
            if (shard.isPresent() && (offset.isPresent() || limit.isPresent() || lookup.isGiven())) {
                throw ErrorCode.INVALID_PARAMETER.because(
                        "Ask for a shard, or for a page by offset, limit, key, from and to, not for both.");
            }
            return new Query(
                    job,
                    lookup,
                    offset.orElse(0L),
                    limit.orElse(LimitSpec.NO_LIMIT),
                    shard.orElse(0L).intValue(),
                    shards.orElse(0L).intValue(),
                    SortParameters.compression(parameters, settings));
        }

        ResultPart from(JobResult opened) throws IOException {
            MergedResult result = opened.merged();
            if (lookup.isGiven()) {
                return result.page(opened.layout(), lookup, offset, limit);
            }
            return shards == 0 ? result.page(offset, limit) : result.shard(shard - 1, shards);
        }
    }

    @GetMapping("/v1/jobs/{id}/result")
    void result(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = Requests.query(
                request, given -> Query.parse(Requests.job(id, given, request), given, engine.settings()));
        String caller = Requests.caller(request);
        if (query.lookup().isGiven() && query.compression().isNone()) {
            // Only the search shows how much a lookup selects. If that is much, it starts over and waits its turn.
            try (JobResult job = jobs.openSmall(query.job(), caller)) {
                Optional<ResultPart> part = job.merged()
                        .pageWithin(JobResult.SMALL, job.layout(), query.lookup(), query.offset(), query.limit());
                if (part.isPresent()) {
                    send(job, part::get, query.compression(), request, response);
                    return;
                }
            }
        }
        try (JobResult job = jobs.open(query.job(), caller)) {
            send(job, () -> query.from(job), query.compression(), request, response);
        }
    }

    private void send(
            JobResult result,
            IOSupplier<ResultPart> selection,
            Compression compression,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Job job = result.manifest().job();
        boolean plain = compression.isNone();
        ETag tag = Preconditions.tagOf(job);
        // The compressed bytes vary with the number of threads, so their ETag is weak.
        response.setHeader(HttpHeaders.ETAG, new ETag(tag.tag(), !plain).formattedTag());
        response.setHeader(HttpHeaders.ACCEPT_RANGES, plain ? "bytes" : "none");
        response.setHeader(HttpHeaders.CACHE_CONTROL, REVALIDATE);
        if (Preconditions.isNotModified(request, Target.of(job))) {
            response.setStatus(HttpServletResponse.SC_NOT_MODIFIED);
            return;
        }
        ResultPart part = selection.get();
        HttpRange range = plain ? range(request, tag.formattedTag()) : null;
        Result bytes = range == null ? part.whole() : partial(part, range, response);
        String inputName =
                Objects.requireNonNullElse(job.request().filename(), job.name().id());
        new ResultResponse(engine.metrics(), request, response, compression, inputName)
                .send(result.layout(), result.manifest().contents().inputStats(), bytes, result::checkNotDeleted);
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
