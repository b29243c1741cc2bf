package dev.sortie.io.s3;

import dev.sortie.io.store.Destination;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.DraftWriter;
import dev.sortie.io.store.StagedFile;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.io.store.StorePath;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.runtime.metrics.Count;
import dev.sortie.runtime.thread.OrderedPipeline;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsRequest;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * An output in a bucket. A draft is a multipart upload to the file's own key, which shows when it is completed. Every
 * object carries its job in its metadata, so that after a lost answer or a crash the job can tell its own from another's.
 */
record S3Destination(S3Store store, Bucket bucket, String target, UUID job) implements Destination {
    private static final String JOB_METADATA = "sortie-job";

    /** The names that a job gives to the files of a directory. */
    private static final Pattern FILE_NAME = Pattern.compile("([^/]*=[^/]*/)?part-[0-9]{5}\\.[^/]+");

    private static final int CONCURRENT_REQUESTS = 16;

    private boolean isDirectory() {
        return StorePath.namesDirectory(target);
    }

    private Map<String, String> metadata() {
        return Map.of(JOB_METADATA, job.toString());
    }

    private boolean isOwn(@Nullable HeadObjectResponse object) {
        return object != null && job.toString().equals(object.metadata().get(JOB_METADATA));
    }

    @Override
    public void checkFree() {
        if (isDirectory() ? store.hasVisibleEntry(target) : store.find(target) != null) {
            throw StoreErrors.outputExists(bucket.nameOf(target));
        }
    }

    @Override
    public void prepare() {}

    @Override
    public List<Draft> listDrafts() {
        String prefix = bucket.keyOf(target);
        ListMultipartUploadsRequest.Builder request =
                ListMultipartUploadsRequest.builder().bucket(bucket.name()).prefix(prefix);
        List<Draft> drafts = new ArrayList<>();
        ListMultipartUploadsResponse page;
        do {
            page = bucket.call("ListMultipartUploads", target, s3 -> s3.listMultipartUploads(request.build()));
            page.uploads().stream()
                    .filter(upload -> upload.key().startsWith(prefix))
                    .map(upload -> new Draft(upload.key().substring(prefix.length()), upload.uploadId()))
                    .filter(draft -> isDirectory()
                            ? FILE_NAME.matcher(draft.name()).matches()
                            : draft.name().isEmpty())
                    .forEach(drafts::add);
            request.keyMarker(page.nextKeyMarker()).uploadIdMarker(page.nextUploadIdMarker());
        } while (Boolean.TRUE.equals(page.isTruncated()) && page.nextKeyMarker() != null);
        return drafts;
    }

    @Override
    public Draft create(String name) {
        String path = target + name;
        AtomicInteger tries = new AtomicInteger();
        Draft draft = new Draft(name, bucket.call("CreateMultipartUpload", path, s3 -> {
            tries.incrementAndGet();
            return s3.createMultipartUpload(request -> request.bucket(bucket.name())
                            .key(bucket.keyOf(path))
                            .metadata(metadata()))
                    .uploadId();
        }));
        if (tries.get() > 1) {
            // A try whose answer was lost has begun an upload too, which has no part.
            listDrafts().stream()
                    .filter(other -> other.name().equals(name) && !other.equals(draft) && isEmpty(other))
                    .forEach(this::discard);
        }
        return draft;
    }

    private boolean isEmpty(Draft draft) {
        String path = target + draft.name();
        return bucket.call("ListParts", path, s3 -> {
            try {
                return s3.listParts(request -> request.bucket(bucket.name())
                                .key(bucket.keyOf(path))
                                .uploadId(draft.id()))
                        .parts()
                        .isEmpty();
            } catch (S3Exception e) {
                // The upload may be gone by now, or not be this account's to look into.
                if (e.statusCode() != 404 && e.statusCode() != 403) {
                    throw e;
                }
                return false;
            }
        });
    }

    @Override
    public DraftWriter write(Draft draft, long offset, int partSize, ByteBuffer buffer) {
        return new PartWriter(bucket, target + draft.name(), draft.id(), offset, partSize, buffer);
    }

    /** A part is durable once it has been acknowledged. */
    @Override
    public void sync(List<Draft> drafts) {}

    @Override
    public void discard(Draft draft) {
        String path = target + draft.name();
        bucket.call("AbortMultipartUpload", path, s3 -> {
            try {
                s3.abortMultipartUpload(request ->
                        request.bucket(bucket.name()).key(bucket.keyOf(path)).uploadId(draft.id()));
            } catch (S3Exception e) {
                if (e.statusCode() != 404) {
                    throw e;
                }
            }
            return true;
        });
    }

    /** All names are looked at first, so that one that is taken shows none of the files, even for a moment. */
    @Override
    public void publish(List<StagedFile> files, byte @Nullable [] manifest) {
        Queue<StagedFile> unpublished = new ConcurrentLinkedQueue<>();
        forEach(files, file -> {
            if (!isPublished(target + file.draft().name())) {
                unpublished.add(file);
            }
        });
        if (unpublished.size() == files.size()) {
            // An earlier attempt may have ended before it looked.
            checkFree();
        }
        boolean needsManifest = manifest != null && !isPublished(target + MANIFEST);
        forEach(unpublished, this::complete);
        if (manifest != null && needsManifest) {
            putManifest(manifest);
        }
    }

    /** Throws if something else has taken the name. */
    private boolean isPublished(String path) {
        HeadObjectResponse object = bucket.head(path);
        if (object != null && !isOwn(object)) {
            throw StoreErrors.outputExists(bucket.nameOf(path));
        }
        return object != null;
    }

    private void complete(StagedFile file) {
        String path = target + file.draft().name();
        List<CompletedPart> parts = IntStream.range(0, file.parts().size())
                .mapToObj(index -> CompletedPart.builder()
                        .partNumber(index + 1)
                        .eTag(file.parts().get(index))
                        .build())
                .toList();
        createOnce(
                "CompleteMultipartUpload",
                path,
                s3 -> s3.completeMultipartUpload(request -> request.bucket(bucket.name())
                        .key(bucket.keyOf(path))
                        .uploadId(file.draft().id())
                        .multipartUpload(upload -> upload.parts(parts))
                        .ifNoneMatch("*")));
    }

    private void putManifest(byte[] manifest) {
        createOnce(
                "PutObject",
                target + MANIFEST,
                s3 -> s3.putObject(
                        request -> request.bucket(bucket.name())
                                .key(bucket.keyOf(target + MANIFEST))
                                .contentType("application/json")
                                .metadata(metadata())
                                .ifNoneMatch("*"),
                        RequestBody.fromBytes(manifest)));
        bucket.metrics().add(Count.STORE_WRITTEN_BYTES, manifest.length);
    }

    /** If the answer to a success is lost, the next try is refused, with {@code NoSuchUpload} or a 412. */
    private void createOnce(String operation, String path, Function<S3Client, Object> request) {
        try {
            bucket.call(operation, path, request);
        } catch (ProblemException e) {
            if (e.problem().code() != ErrorCode.STORE_REFUSED || !isPublished(path)) {
                throw e;
            }
        }
    }

    /** An upload is aborted before its object is looked for, so that no completion that is under way can follow. */
    @Override
    public void retract(List<StagedFile> files) {
        if (isDirectory()) {
            deleteIfOwn(target + MANIFEST);
        }
        forEach(files, file -> {
            try {
                discard(file.draft());
            } finally {
                deleteIfOwn(target + file.draft().name());
            }
        });
    }

    private void deleteIfOwn(String path) {
        if (isOwn(bucket.head(path))) {
            bucket.call(
                    "DeleteObject",
                    path,
                    s3 -> s3.deleteObject(
                            request -> request.bucket(bucket.name()).key(bucket.keyOf(path))));
        }
    }

    /** A listing does not show whose an upload is. */
    @Override
    public void cleanUp() {}

    private static <T> void forEach(Collection<T> items, Consumer<T> action) {
        OrderedPipeline.forEach(items, CONCURRENT_REQUESTS, action);
    }
}
