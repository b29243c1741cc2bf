package dev.sortie.io.s3;

import dev.sortie.io.store.Destination;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.Glob;
import dev.sortie.io.store.Store;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.runtime.metrics.Metrics;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** A prefix in a bucket as a store. A file's version is its ETag. Nothing is requested until the store is used. */
public final class S3Store implements Store {
    /** Someone is waiting for a page of a directory, and can ask again. */
    private static final Duration BROWSING_PATIENCE = Duration.ofSeconds(3);

    private final Bucket bucket;

    /** {@code naming} implements {@link #nameOf}. */
    public S3Store(S3Settings settings, UnaryOperator<String> naming, Metrics metrics) {
        this.bucket = new Bucket(settings, new LazyClient(settings), naming, metrics);
    }

    @Override
    public String nameOf(String path) {
        return bucket.nameOf(path);
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public @Nullable FileInfo find(String path) {
        HeadObjectResponse object = bucket.head(path);
        if (object == null) {
            // The answer to a HEAD has no body. Only a listing tells a missing bucket from a missing file.
            scan(path, listing(path).maxKeys(1), Retries.PATIENCE, _ -> false);
            return null;
        }
        return new FileInfo(path, object.contentLength(), RangeStream.versionOf(object.eTag()));
    }

    @Override
    public List<FileInfo> list(String directory, String after, int limit) {
        ListObjectsV2Request.Builder request = listing(directory)
                .delimiter("/")
                .startAfter(after.isEmpty() ? null : bucket.settings().prefix() + after);
        List<FileInfo> entries = new ArrayList<>();
        scan(directory, request, BROWSING_PATIENCE, page -> {
            // Some servers repeat the directory that the last page ended with.
            page.stream()
                    .filter(entry -> FileInfo.PATH_ORDER.compare(entry.path(), after) > 0)
                    .filter(entry -> hasName(directory, entry))
                    .forEach(entries::add);
            return entries.size() < limit;
        });
        return entries.stream().limit(limit).toList();
    }

    /** False for the empty object by which consoles mark the directory itself, and for what no path can name. */
    private static boolean hasName(String directory, FileInfo entry) {
        return !entry.path().equals(directory) && !entry.path().equals(directory + "/") && Bucket.isSafe(entry.path());
    }

    /** Whether {@code directory} holds a name that does not start with a dot. */
    boolean hasVisibleEntry(String directory) {
        return !scan(
                directory,
                listing(directory).delimiter("/"),
                Retries.PATIENCE,
                page -> page.stream()
                        .map(FileInfo::path)
                        .allMatch(path -> path.equals(directory) || path.startsWith(directory + ".")));
    }

    /** One flat listing takes a request for each thousand keys, where a walk would take one for each directory. */
    @Override
    public void forEachMatch(Glob glob, Consumer<FileInfo> action) {
        ListObjectsV2Request.Builder request = listing(glob.prefix()).delimiter(glob.isRecursive() ? null : "/");
        scan(glob.directory(), request, Retries.PATIENCE, page -> {
            page.stream().filter(entry -> glob.matches(entry.path())).forEach(action);
            return true;
        });
    }

    /** Keys are encoded in the answer, because they may hold characters that XML cannot. */
    private ListObjectsV2Request.Builder listing(String start) {
        int nameAt = start.lastIndexOf('/') + 1;
        return ListObjectsV2Request.builder()
                .bucket(bucket.name())
                .prefix(bucket.keyOf(start.substring(0, nameAt)) + start.substring(nameAt))
                .encodingType(EncodingType.URL);
    }

    /** Passes each page of a listing to {@code wantsMore}. Returns false if that has stopped it. */
    private boolean scan(
            String path, ListObjectsV2Request.Builder request, Duration patience, Predicate<List<FileInfo>> wantsMore) {
        while (true) {
            ListObjectsV2Response page = bucket.call(
                    bucket.retries("ListObjectsV2", path, patience), path, s3 -> s3.listObjectsV2(request.build()));
            if (!wantsMore.test(entriesOf(page))) {
                return false;
            }
            if (!Boolean.TRUE.equals(page.isTruncated())) {
                return true;
            }
            if (page.nextContinuationToken() == null) {
                throw StoreErrors.refused(nameOf(path), "It cuts a listing short, and does not say how to continue");
            }
            request.continuationToken(page.nextContinuationToken());
        }
    }

    private List<FileInfo> entriesOf(ListObjectsV2Response page) {
        Stream<FileInfo> files = page.contents().stream()
                .map(object ->
                        new FileInfo(bucket.pathOf(object.key()), object.size(), RangeStream.versionOf(object.eTag())));
        Stream<FileInfo> directories =
                page.commonPrefixes().stream().map(common -> FileInfo.directory(bucket.pathOf(common.prefix())));
        return Stream.concat(files, directories)
                .sorted(Comparator.comparing(FileInfo::path, FileInfo.PATH_ORDER))
                .toList();
    }

    @Override
    public InputStream open(FileInfo file, long from, long to) {
        return new RangeStream(bucket, file, from, to);
    }

    @Override
    public Destination destination(String target, UUID job) {
        return new S3Destination(this, bucket, target, job);
    }

    @Override
    public void close() {
        bucket.client().close();
    }
}
