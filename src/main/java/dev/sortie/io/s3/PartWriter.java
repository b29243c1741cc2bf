package dev.sortie.io.s3;

import dev.sortie.io.BulkInputStream;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * Writes consecutive parts of a multipart upload. The buffer is cut into slots of one part each, which are used in turn:
 * while one is filled, the others are being uploaded. Not thread-safe.
 */
final class PartWriter implements DraftWriter {
    private final Bucket bucket;
    private final String path;
    private final String uploadId;
    private final int firstPart;
    private final int partSize;
    private final ByteBuffer buffer;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    /** The ETag of each part that has been filled. */
    private final List<CompletableFuture<String>> parts = new ArrayList<>();

    private @Nullable ByteBuffer filling;

    PartWriter(Bucket bucket, String path, String uploadId, long offset, int partSize, ByteBuffer buffer) {
        this.bucket = bucket;
        this.path = path;
        this.uploadId = uploadId;
        this.firstPart = Math.toIntExact(offset / partSize) + 1;
        this.partSize = partSize;
        this.buffer = buffer;
    }

    @Override
    public void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            if (filling == null) {
                filling = nextSlot();
            }
            int count = Math.min(bytes.remaining(), filling.remaining());
            filling.put(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
            if (!filling.hasRemaining()) {
                send(filling.flip());
            }
        }
    }

    /** Waits until the part that was last in the slot has been uploaded. */
    private ByteBuffer nextSlot() {
        int slots = buffer.capacity() / partSize;
        if (parts.size() >= slots) {
            await(parts.get(parts.size() - slots));
        }
        return buffer.slice(parts.size() % slots * partSize, partSize);
    }

    private void send(ByteBuffer part) {
        int number = firstPart + parts.size();
        parts.add(CompletableFuture.supplyAsync(() -> upload(number, part), threads));
        filling = null;
    }

    private String upload(int number, ByteBuffer part) {
        // The SDK's own bodies would copy the part to the heap.
        RequestBody body = RequestBody.fromContentProvider(
                () -> streamOf(part.duplicate()), part.remaining(), "application/octet-stream");
        String eTag = bucket.call(
                        "UploadPart",
                        path,
                        s3 -> s3.uploadPart(
                                request -> request.bucket(bucket.name())
                                        .key(bucket.keyOf(path))
                                        .uploadId(uploadId)
                                        .partNumber(number),
                                body))
                .eTag();
        bucket.metrics().add(Count.STORE_WRITTEN_BYTES, part.remaining());
        return eTag;
    }

    private static InputStream streamOf(ByteBuffer source) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int from, int length) {
                int count = Math.min(length, source.remaining());
                source.get(bytes, from, count);
                return count == 0 && length > 0 ? -1 : count;
            }
        };
    }

    @Override
    public List<String> finish() {
        if (filling != null) {
            send(filling.flip());
        } else if (parts.isEmpty() && firstPart == 1) {
            // An upload cannot be completed without a part, so an empty file has an empty one.
            send(ByteBuffer.allocate(0));
        }
        return parts.stream().map(PartWriter::await).toList();
    }

    private static String await(CompletableFuture<String> part) {
        try {
            return part.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ProblemException problem ? problem : e;
        }
    }

    /** Interrupts the requests, and waits until none reads the buffer any more. */
    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
    }
}
