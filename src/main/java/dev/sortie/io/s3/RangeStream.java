package dev.sortie.io.s3;

import dev.sortie.io.BulkInputStream;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.runtime.metrics.Count;
import java.io.EOFException;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A range of one version of an object. After an answer that breaks off, it asks for the rest. */
final class RangeStream extends BulkInputStream {
    /** A cache may ignore a range once, while it fetches the object. A server that keeps doing so is of no use. */
    private static final int MAX_WRONG_ANSWERS = 3;

    private final Bucket bucket;
    private final FileInfo file;
    private final long to;
    private final Retries retries;
    private long at;
    private @Nullable ResponseInputStream<GetObjectResponse> body;

    /** The offset at which {@link #body} ends, which is after {@link #to} if the server sends the whole object. */
    private long bodyEnd;

    RangeStream(Bucket bucket, FileInfo file, long from, long to) {
        this.bucket = bucket;
        this.file = file;
        this.at = from;
        this.to = to;
        this.retries = bucket.retries("GetObject", file.path(), Retries.PATIENCE);
    }

    /** An ETag without its quotes, which some servers have in headers but not in listings. */
    static String versionOf(@Nullable String eTag) {
        return eTag == null ? "" : eTag.replace("\"", "");
    }

    @Override
    public int read(byte[] bytes, int from, int length) {
        while (at < to && length > 0) {
            if (body == null) {
                body = request();
            }
            try {
                int count = body.read(bytes, from, (int) Math.min(length, to - at));
                if (count < 0) {
                    throw new EOFException();
                }
                at += count;
                retries.reset();
                bucket.metrics().add(Count.STORE_READ_BYTES, count);
                return count;
            } catch (IOException | SdkException e) {
                close();
                retries.after(e);
            }
        }
        return length == 0 ? 0 : -1;
    }

    private ResponseInputStream<GetObjectResponse> request() {
        for (int tries = 0; tries < MAX_WRONG_ANSWERS; tries++) {
            ResponseInputStream<GetObjectResponse> answer = bucket.call(retries, file.path(), this::get);
            GetObjectResponse headers = answer.response();
            String version = versionOf(headers.eTag());
            // This catches a server that ignores If-Match.
            if (!version.isEmpty() && !file.version().isEmpty() && !version.equals(file.version())) {
                answer.abort();
                throw StoreErrors.changed(bucket.nameOf(file.path()));
            }
            boolean whole =
                    headers.contentRange() == null && Long.valueOf(file.size()).equals(headers.contentLength());
            if (whole ? at == 0 : ("bytes " + span() + "/" + file.size()).equals(headers.contentRange())) {
                bodyEnd = whole ? file.size() : to;
                return answer;
            }
            answer.abort();
            bucket.metrics().add(Count.STORE_RETRIES, 1);
        }
        throw StoreErrors.refused(bucket.nameOf(file.path()), "It does not send the Range that is asked for");
    }

    private String span() {
        return at + "-" + (to - 1);
    }

    private ResponseInputStream<GetObjectResponse> get(S3Client s3) {
        try {
            return s3.getObject(request -> request.bucket(bucket.name())
                    .key(bucket.keyOf(file.path()))
                    .range("bytes=" + span())
                    .ifMatch(file.version().isEmpty() ? null : '"' + file.version() + '"'));
        } catch (S3Exception e) {
            switch (e.statusCode()) {
                case 404 -> throw StoreErrors.vanished(bucket.nameOf(file.path()));
                case 412, 416 -> throw StoreErrors.changed(bucket.nameOf(file.path()));
                default -> throw e;
            }
        }
    }

    /** Closing a body reads it to its end, to keep the connection. One with bytes left is aborted instead. */
    @Override
    public void close() {
        if (body != null && at < bodyEnd) {
            body.abort();
        } else {
            IOUtils.closeQuietly(body);
        }
        body = null;
    }
}
