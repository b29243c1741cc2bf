package dev.sortie.client;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.function.ObjLongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A download that resumes with a range request after a broken connection. The ETag and the length are checked on each
 * attempt, so success means that every byte of one and the same result has arrived.
 */
final class ResumedStream {
    private static final Pattern RANGE = Pattern.compile("bytes ([0-9]{1,18})-[0-9]+/([0-9]{1,18})");

    private final SortieClient client;
    private final String path;
    private final ObjLongConsumer<ByteBuffer> sink;
    private final RetryPolicy retries = new RetryPolicy();
    private String tag;
    private long length;
    private long received;

    /** {@code tag} is empty and {@code length} is -1 if unknown. {@code sink} gets each chunk with its offset, in order. */
    ResumedStream(SortieClient client, String path, String tag, long length, ObjLongConsumer<ByteBuffer> sink) {
        this.client = client;
        this.path = path;
        this.tag = tag;
        this.length = length;
        this.sink = sink;
    }

    static long length(HttpHeaders headers) {
        return headers.firstValueAsLong("Content-Length").orElse(-1);
    }

    /** The ETag if it is strong, or the empty string. A compressed result has a weak ETag, and cannot be resumed. */
    static String strongTag(HttpHeaders headers) {
        return headers.firstValue("ETag").filter(tag -> tag.startsWith("\"")).orElse("");
    }

    /** Downloads to the end, and returns the number of bytes. */
    long run() throws InterruptedException {
        return client.retry(retries, () -> {
            try {
                attempt();
            } catch (ServerException e) {
                // A range that starts at the end is no error: the connection broke after the last byte of data.
                if (!e.header("Content-Range").equals("bytes */" + received)) {
                    throw e;
                }
            } catch (IOException e) {
                if (received > 0 && tag.isEmpty()) {
                    throw client.failure("The download broke, and this result cannot be resumed.", e);
                }
                throw e;
            }
            return received;
        });
    }

    private void attempt() throws IOException, InterruptedException {
        HttpRequest.Builder request = client.request("GET", path);
        if (!tag.isEmpty()) {
            request.header("If-Match", tag);
        }
        if (received > 0) {
            request.header("Range", "bytes=" + received + "-").header("If-Range", tag);
        }
        HttpResponse<InputStream> response = client.send(request, client.stallTimer());
        try (InputStream body = response.body()) {
            accept(response, body);
            byte[] buffer = new byte[SortieClient.BUFFER_BYTES];
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                if (length >= 0 && received + count > length) {
                    throw client.failure("The result is longer than was announced.");
                }
                sink.accept(ByteBuffer.wrap(buffer, 0, count), received);
                received += count;
                retries.reset();
            }
        }
        if (received < length) {
            throw new EOFException("the result ended early");
        }
    }

    /** Checks that the response continues the same result at {@code received}, and that truncation would be detected. */
    private void accept(HttpResponse<?> response, InputStream body) throws IOException {
        HttpHeaders headers = response.headers();
        Matcher range = RANGE.matcher(headers.firstValue("Content-Range").orElse(""));
        boolean whole = response.statusCode() == 200;
        if (!whole && !(range.matches() && Long.parseLong(range.group(1)) == received)) {
            throw client.failure("The answer is not the part of the result that was asked for.");
        }
        long announced = whole ? length(headers) : Long.parseLong(range.group(2));
        if ((!tag.isEmpty() && !tag.equals(strongTag(headers)))
                || (length >= 0 && announced >= 0 && announced != length)) {
            throw client.failure("The result has changed during the download.");
        }
        tag = strongTag(headers);
        length = Math.max(length, announced);
        if (length < 0 && headers.firstValue("Transfer-Encoding").isEmpty()) {
            throw client.failure("The result comes with no mark of its end, so a broken download would look whole.");
        }
        if (whole) {
            body.skipNBytes(received);
        }
    }
}
