package dev.sortie.io.s3;

import dev.sortie.io.store.StoreErrors;
import dev.sortie.runtime.metrics.Metrics;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Turns a store's paths into keys, and makes requests for them. Thread-safe. */
record Bucket(S3Settings settings, LazyClient client, UnaryOperator<String> naming, Metrics metrics) {
    private static final Pattern DOT_SEGMENT = Pattern.compile("(^|/)\\.{1,2}(/|$)");

    String name() {
        return settings.bucket();
    }

    String nameOf(String path) {
        return naming.apply(path);
    }

    /** S3 takes {@code ..} as a name like any other, but a proxy in front of it may resolve it, and leave the prefix. */
    static boolean isSafe(String path) {
        return !DOT_SEGMENT.matcher(path).find();
    }

    String keyOf(String path) {
        if (!isSafe(path)) {
            throw StoreErrors.refused(nameOf(path), "A key with a . or .. segment is not read or written");
        }
        return settings.prefix() + path;
    }

    /** The path of a key that a listing has returned. */
    String pathOf(String key) {
        if (!key.startsWith(settings.prefix())) {
            throw StoreErrors.refused(nameOf(""), "It lists a key without the prefix that was asked for");
        }
        return key.substring(settings.prefix().length());
    }

    Retries retries(String operation, String path, Duration patience) {
        return new Retries(nameOf(path), operation, patience, metrics);
    }

    /** Makes a request until it succeeds, or throws a problem that names {@code path}. */
    <T extends @Nullable Object> T call(String operation, String path, Function<S3Client, T> request) {
        return call(retries(operation, path, Retries.PATIENCE), path, request);
    }

    <T extends @Nullable Object> T call(Retries retries, String path, Function<S3Client, T> request) {
        S3Client s3 = client.get(nameOf(path));
        while (true) {
            try {
                return request.apply(s3);
            } catch (SdkException | UncheckedIOException e) {
                retries.after(e);
            }
        }
    }

    /** The object at {@code path}, or null if there is none. */
    @Nullable
    HeadObjectResponse head(String path) {
        return this.<@Nullable HeadObjectResponse>call("HeadObject", path, s3 -> {
            try {
                return s3.headObject(request -> request.bucket(name()).key(keyOf(path)));
            } catch (S3Exception e) {
                if (e.statusCode() == 404) {
                    return null;
                }
                throw e;
            }
        });
    }
}
