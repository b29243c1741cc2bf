package dev.sortie.io.s3;

import dev.sortie.io.BulkInputStream;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.WriteBehind;
import dev.sortie.runtime.metrics.Count;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import software.amazon.awssdk.core.sync.RequestBody;

/** Writes consecutive parts of a multipart upload, as many at once as its buffer holds. Not thread-safe. */
final class PartWriter implements DraftWriter {
    private final Bucket bucket;
    private final String path;
    private final String uploadId;
    private final WriteBehind<String> parts;

    PartWriter(Bucket bucket, String path, String uploadId, long offset, int partSize, ByteBuffer buffer) {
        this.bucket = bucket;
        this.path = path;
        this.uploadId = uploadId;
        int firstPart = Math.toIntExact(offset / partSize) + 1;
        this.parts = new WriteBehind<>(
                slot -> buffer.slice(slot * partSize, partSize),
                buffer.capacity() / partSize,
                // Only on a virtual thread does an interrupt end a write to a socket.
                Thread.ofVirtual().factory(),
                (index, part) -> upload(firstPart + index, part));
    }

    @Override
    public void write(ByteBuffer bytes) {
        parts.write(bytes);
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
        return parts.finish();
    }

    @Override
    public void close() {
        parts.close();
    }
}
