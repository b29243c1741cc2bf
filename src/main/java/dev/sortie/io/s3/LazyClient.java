package dev.sortie.io.s3;

import dev.sortie.io.store.StoreErrors;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.auth.scheme.S3AuthSchemeProvider;

/**
 * The SDK's client, built at its first use: looking for credentials can take seconds or fail, which must not hold up a
 * start. Thread-safe.
 */
final class LazyClient implements AutoCloseable {
    /** Each task has up to 32 requests under way. Connections are opened only as they are needed. */
    private static final int MAX_CONNECTIONS = 512;

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

    private final S3Settings settings;
    private @Nullable SdkHttpClient http;
    private @Nullable S3Client client;

    LazyClient(S3Settings settings) {
        this.settings = settings;
    }

    /** {@code file} is what an error names. */
    synchronized S3Client get(String file) {
        if (client == null) {
            try {
                client = build(credentials(file));
            } catch (SdkClientException | IllegalArgumentException | IllegalStateException | NullPointerException e) {
                throw StoreErrors.refused(file, "The endpoint, the region or the AWS profile is not valid");
            }
        }
        return client;
    }

    private AwsCredentialsProvider credentials(String file) {
        if (settings.accessKey() != null) {
            return StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(settings.accessKey(), settings.secretKey()));
        }
        DefaultCredentialsProvider usual = DefaultCredentialsProvider.builder().build();
        try {
            usual.resolveCredentials();
            return usual;
        } catch (SdkClientException e) {
            usual.close();
            throw StoreErrors.refused(
                    file, "No AWS credentials were found in the settings, the environment, a profile or a role");
        }
    }

    private S3Client build(AwsCredentialsProvider credentials) {
        if (http == null) {
            http = Apache5HttpClient.builder()
                    .maxConnections(MAX_CONNECTIONS)
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .build();
        }
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(http)
                .region(region())
                .endpointOverride(settings.endpoint())
                .forcePathStyle(settings.pathStyle())
                // A range has no checksum to validate.
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .overrideConfiguration(overrides -> overrides.retryStrategy(AwsRetryStrategy.doNotRetry()));
        // Only the SDK knows whether the environment or a profile names an endpoint.
        try (S3Client probe = builder.credentialsProvider(AnonymousCredentialsProvider.create())
                .build()) {
            boolean amazon =
                    probe.serviceClientConfiguration().endpointOverride().isEmpty();
            return (amazon ? builder : portable(builder))
                    .credentialsProvider(credentials)
                    .build();
        }
    }

    /**
     * For Amazon, the SDK sends a CRC in a trailer after each part, which has broken other servers. These get the part's
     * SHA-256 as a part of the signature instead.
     */
    private static S3ClientBuilder portable(S3ClientBuilder builder) {
        S3AuthSchemeProvider usual = S3AuthSchemeProvider.defaultProvider();
        return builder.requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .authSchemeProvider(request -> usual.resolveAuthScheme(request).stream()
                        .map(scheme -> scheme.toBuilder()
                                .putSignerProperty(AwsV4FamilyHttpSigner.PAYLOAD_SIGNING_ENABLED, true)
                                .build())
                        .toList());
    }

    /** The last resort is that of the AWS command line, and what servers without regions expect. */
    private Region region() {
        try {
            return settings.region() != null
                    ? Region.of(settings.region())
                    : new DefaultAwsRegionProviderChain().getRegion();
        } catch (SdkClientException none) {
            return Region.US_EAST_1;
        }
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
        if (http != null) {
            http.close();
        }
    }
}
