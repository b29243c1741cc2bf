package dev.sortie.io.store;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The output of one job: a file, or a directory of files. Thread-safe, and usable from several replicas at once.
 *
 * <p>Files are written as <em>drafts</em>, which no reader sees: files in a hidden directory, or multipart uploads. The
 * order of calls is {@link #prepare}, any number of {@link #create} and {@link #write}, {@link #publish} and {@link
 * #cleanUp}. Any of them may be cut short by a crash, and be made again by another replica.
 */
public interface Destination {
    /** The file of a directory that is published last, and so shows that all others are there. */
    String MANIFEST = "_manifest.json";

    /** The least part size: S3 takes no smaller part but the last. */
    int MIN_PART_SIZE = 5 << 20;

    /** S3's limit on the parts of one file. */
    int MAX_PARTS = 10_000;

    /** Throws {@code OUTPUT_EXISTS} if the file exists, or the directory holds a name that does not start with a dot. */
    void checkFree();

    /** Makes ready for drafts. */
    void prepare();

    /** The drafts at names that this job could write, and that {@link #cleanUp} leaves. They may be anybody's. */
    List<Draft> listDrafts();

    /**
     * Begins a draft with a new id.
     *
     * @param name the file's path within the target directory; empty if the target is one file
     */
    Draft create(String name);

    /**
     * Writes a range of a draft. Several writers may fill one draft, each from its own offset.
     *
     * @param offset a multiple of {@code partSize}. A writer that does not end the file must end at such a multiple too.
     * @param buffer memory that a remote store may use until the writer is closed: at least {@code partSize} bytes
     */
    DraftWriter write(Draft draft, long offset, int partSize, ByteBuffer buffer);

    /** Makes the bytes of finished writers survive a loss of power. */
    void sync(List<Draft> drafts);

    /** Removes a draft that will not be published. */
    void discard(Draft draft);

    /**
     * Makes the files visible, and then the manifest. It skips what an earlier call has published, and replaces nothing:
     * a name that something else has taken is {@code OUTPUT_EXISTS}.
     *
     * @param manifest the content of {@link #MANIFEST}; null if the target is one file
     */
    void publish(List<StagedFile> files, byte @Nullable [] manifest);

    /** Takes the files back, also those that a failed {@link #publish} has made visible, and nothing that others wrote. */
    void retract(List<StagedFile> files);

    /** Undoes {@link #prepare}, and removes the drafts that the store knows to be this job's. */
    void cleanUp();
}
