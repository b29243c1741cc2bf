package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * An S3 server as a process on a free loopback port, with one bucket. Maven copies its jar before the integration tests.
 * Every client that it configures gets an endpoint, a region and keys, so that none looks for them elsewhere.
 */
public final class S3Proxy implements AutoCloseable {
    public static final String BUCKET = "bucket";
    public static final String REGION = "us-east-1";
    public static final String ACCESS_KEY = "ACCESSKEYOFTHETESTS";
    public static final String SECRET_KEY = "SecretKeyOfTheTests0123456789";

    private static final Path JAR = Path.of("target/dependency/s3proxy.jar");
    private static S3Proxy shared;

    private final Path home = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "s3proxy-");
    private final URI endpoint = URI.create("http://127.0.0.1:" + Ports.reserve());
    private final Process process;
    private final S3Client client;

    private S3Proxy() throws IOException {
        Files.createDirectories(directory());
        Path properties = Files.write(
                home.resolve("properties"),
                List.of(
                        "s3proxy.endpoint=" + endpoint,
                        "s3proxy.authorization=aws-v2-or-v4",
                        "s3proxy.identity=" + ACCESS_KEY,
                        "s3proxy.credential=" + SECRET_KEY,
                        "jclouds.provider=filesystem",
                        "jclouds.identity=x",
                        "jclouds.credential=x",
                        "jclouds.filesystem.basedir=" + directory().getParent()));
        ProcessBuilder builder = new ProcessBuilder(
                Programs.JAVA,
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-jar",
                JAR.toString(),
                "--properties",
                properties.toString());
        builder.environment().putAll(Map.of("AWS_EC2_METADATA_DISABLED", "true", "LC_ALL", "C.UTF-8"));
        process = builder.redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
        client = S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .endpointOverride(endpoint)
                .region(Region.of(REGION))
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts a server, and waits until it answers. */
    public static S3Proxy start() throws IOException {
        S3Proxy server = new S3Proxy();
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptionsInstanceOf(SdkException.class)
                .until(() -> {
                    assertThat(server.process.isAlive())
                            .as("S3Proxy runs. Its log:%n%s", Files.readString(server.home.resolve("log")))
                            .isTrue();
                    return server.keys("").isEmpty();
                });
        return server;
    }

    /** The server that test classes share. Each keeps to prefixes of its own, and does not close it. */
    public static synchronized S3Proxy shared() {
        if (shared == null) {
            try {
                shared = start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public URI endpoint() {
        return endpoint;
    }

    /** Gives a service the store {@code name}, which is {@code prefix} in the bucket. */
    public Service addStore(Service service, String name, String prefix) {
        String store = "sortie.stores." + name;
        return service.with(store + ".url", "s3://" + BUCKET + "/" + prefix)
                .with(store + ".endpoint", endpoint)
                .with(store + ".region", REGION)
                .with(store + ".path-style", true)
                .with(store + ".access-key", ACCESS_KEY)
                .with(store + ".secret-key", SECRET_KEY)
                .withVariable("AWS_EC2_METADATA_DISABLED", "true");
    }

    /** The variables that lead the command, or any other client with the usual AWS settings, to this server. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL", endpoint.toString(),
                "AWS_REGION", REGION,
                "AWS_ACCESS_KEY_ID", ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY", SECRET_KEY,
                "AWS_EC2_METADATA_DISABLED", "true");
    }

    public void put(String key, String text) {
        put(key, text.getBytes(UTF_8));
    }

    public void put(String key, byte[] bytes) {
        client.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromBytes(bytes));
    }

    public byte[] get(String key) {
        return client.getObjectAsBytes(request -> request.bucket(BUCKET).key(key))
                .asByteArray();
    }

    public String text(String key) {
        return new String(get(key), UTF_8);
    }

    public void delete(String key) {
        client.deleteObject(request -> request.bucket(BUCKET).key(key));
    }

    /** The keys of the objects that start with {@code prefix}, in order, without the markers of directories. */
    public List<String> keys(String prefix) {
        return client.listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix)).contents().stream()
                .map(S3Object::key)
                .filter(key -> !key.endsWith("/"))
                .toList();
    }

    /** Begins a multipart upload, and leaves it unfinished. */
    public void beginUpload(String key) {
        client.createMultipartUpload(request -> request.bucket(BUCKET).key(key));
    }

    /** The keys of the unfinished multipart uploads that start with {@code prefix}. */
    public List<String> uploads(String prefix) {
        return client.listMultipartUploads(request -> request.bucket(BUCKET).prefix(prefix)).uploads().stream()
                .map(MultipartUpload::key)
                .toList();
    }

    /** Where the bucket's objects lie as files. */
    public Path directory() {
        return home.resolve("buckets").resolve(BUCKET);
    }

    public long pid() {
        return process.pid();
    }

    /** Kills it and removes its objects. Its log stays. */
    @Override
    public void close() {
        client.close();
        Programs.kill(process);
        FileSystemUtils.deleteRecursively(home.resolve("buckets").toFile());
    }
}
