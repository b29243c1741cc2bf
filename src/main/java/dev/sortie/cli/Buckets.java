package dev.sortie.cli;

import dev.sortie.io.s3.S3Settings;
import dev.sortie.io.s3.S3Store;
import dev.sortie.io.store.Store;
import dev.sortie.runtime.metrics.Metrics;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;

/** The buckets that a command reads and writes, with the user's own AWS settings. The SDK is loaded only for the first. */
final class Buckets implements AutoCloseable {
    /** A host that cannot have a bucket's name put before it: an IP address, or a name without a dot. */
    private static final String BARE_HOST = "[^/]*//([0-9.]+|\\[.*]|[^./:]+)([:/].*)?";

    private final Map<String, Store> byName = new HashMap<>();

    StoreLocation locate(String url) {
        S3Address address = S3Address.parse(url);
        return new StoreLocation(byName.computeIfAbsent(address.bucket(), Buckets::open), address.key());
    }

    private static Store open(String bucket) {
        S3Settings settings = new S3Settings(bucket, "", null, null, endpoint().matches(BARE_HOST), null, null);
        return new S3Store(settings, key -> "s3://" + bucket + "/" + key, new Metrics());
    }

    /** The endpoint that the SDK will find, or the empty string. */
    private static String endpoint() {
        return Stream.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
                .flatMap(name -> Stream.ofNullable(System.getenv(name)))
                .findFirst()
                .orElseGet(Buckets::endpointOfProfile);
    }

    private static String endpointOfProfile() {
        try {
            return ProfileFile.defaultProfileFile()
                    .profile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow())
                    .flatMap(profile -> profile.property("endpoint_url"))
                    .orElse("");
        } catch (IllegalArgumentException | IllegalStateException malformed) {
            // The store reports this at its first request, without quoting the file.
            return "";
        }
    }

    @Override
    public void close() {
        byName.values().forEach(Store::close);
    }
}
