package dev.sortie.cli;

import dev.sortie.engine.EngineSettings;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import java.net.http.HttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Fetches a job's result: as shards side by side if each one's place in the target is known, or else as one stream. */
final class ResultDownload {
    private static final long SMALLEST_SHARD = 4 << 20;

    private final SortieClient server;
    private final String result;
    private final String compression;
    private final OutputFile target;
    private final Progress progress;

    /** Refuses a bad {@code --compress} now, before anything is uploaded. */
    ResultDownload(SortieClient server, String job, OutputOptions output, OutputFile target, Progress progress) {
        boolean plain = SortParameters.compression(
                        new Parameters(output.parameters()), EngineSettings.derive(null, null, null, null))
                .isNone();
        this.server = server;
        this.result = job + "/result";
        this.compression = plain ? "" : SortieClient.query(output.parameters());
        this.target = target;
        this.progress = progress;
    }

    void run() throws InterruptedException {
        progress.beginWriting("downloading", -1, target);
        if (!target.isSeekable() || !compression.isEmpty() || !fetchShards()) {
            new ResumedStream(server, result + compression, "", -1, (bytes, _) -> {
                        progress.advance(bytes.remaining());
                        target.write(bytes);
                    })
                    .run();
        }
    }

    /** Returns false, with nothing written, if one stream is to do it. */
    private boolean fetchShards() throws InterruptedException {
        HttpHeaders whole;
        try {
            whole = head(result);
        } catch (ServerException refusal) {
            // The answer to HEAD has no problem in it. That to GET will say what is wrong.
            return false;
        }
        long total = ResumedStream.length(whole);
        String tag = ResumedStream.strongTag(whole);
        progress.beginWriting("downloading", total, target);
        long count = Math.min(Transfers.AT_ONCE, total / SMALLEST_SHARD);
        if (count < 2 || tag.isEmpty()) {
            return false;
        }
        List<Callable<?>> shards = new ArrayList<>();
        long end = 0;
        for (int number = 1; number <= count; number++) {
            String shard = result + "?shard=" + number + "&shards=" + count;
            long start = end;
            long length = ResumedStream.length(head(shard));
            if (length < 0) {
                return false;
            }
            end += length;
            shards.add(new ResumedStream(server, shard, tag, length, (bytes, offset) -> {
                progress.advance(bytes.remaining());
                target.write(bytes, start + offset);
            })::run);
        }
        if (end == total) {
            Transfers.run(shards);
        }
        return end == total;
    }

    private HttpHeaders head(String path) throws InterruptedException {
        return server.persist(() -> server.call(server.request("HEAD", path))).headers();
    }
}
