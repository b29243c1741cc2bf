package dev.sortie.io.s3;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Where a store is, and how to reach it. What is null comes from the SDK's usual sources: the environment, the user's
 * profile, and the role of a service account, container or instance.
 *
 * @param prefix the directory in the bucket, without a leading slash; empty for the whole bucket
 * @param pathStyle whether the bucket is named in a request's path, rather than in its host
 */
public record S3Settings(
        String bucket,
        String prefix,
        @Nullable URI endpoint,
        @Nullable String region,
        boolean pathStyle,
        @Nullable String accessKey,
        @Nullable String secretKey) {
    public S3Settings {
        prefix = prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/";
    }

    /** Leaves out the keys. */
    @Override
    public String toString() {
        return "s3://" + bucket + "/" + prefix;
    }
}
