package dev.sortie.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import dev.sortie.problem.ProblemException;
import dev.sortie.store.FileKind;
import dev.sortie.store.Storage;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * Manifests on this replica's disk. Each file is one line, {@code sortie-job VERSION CRC32C}, and then JSON.
 */
public final class ManifestFiles {
    private static final Logger LOG = LoggerFactory.getLogger(ManifestFiles.class);
    private static final String SIGNATURE = "sortie-job 1 ";
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultVisibility(visibility -> visibility.withIsGetterVisibility(JsonAutoDetect.Visibility.NONE))
            .build();

    private final Storage storage;

    /**
     * What was found on disk.
     *
     * @param complete whether every file could be read; if not, any run may belong to a job
     */
    public record Found(List<Manifest> manifests, boolean complete) {}

    public ManifestFiles(Storage storage) {
        this.storage = storage;
    }

    public static byte[] encode(Manifest manifest) {
        String json = JSON.writeValueAsString(manifest);
        return (firstLine(json) + json).getBytes(UTF_8);
    }

    /** Throws {@link IllegalArgumentException} for bytes that are damaged, or of a later version. */
    public static Manifest decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        String json = text.substring(text.indexOf('\n') + 1);
        if (!text.startsWith(firstLine(json))) {
            throw new IllegalArgumentException("The manifest is damaged, or of a later version");
        }
        return JSON.readValue(json, Manifest.class);
    }

    private static String firstLine(String json) {
        CRC32C checksum = new CRC32C();
        checksum.update(json.getBytes(UTF_8));
        return SIGNATURE + HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n";
    }

    public Found readAll() {
        List<UUID> ids = storage.list(FileKind.JOB);
        List<Manifest> manifests = new ArrayList<>();
        for (UUID id : ids) {
            try {
                manifests.add(decode(storage.readWhole(FileKind.JOB, id)));
            } catch (IllegalArgumentException | ProblemException e) {
                LOG.error(
                        "Cannot read {}. Until it is restored or removed, no run is taken for an orphan.",
                        FileKind.JOB.fileName(id),
                        e);
            }
        }
        return new Found(manifests, manifests.size() == ids.size());
    }

    /** Brings the disk from one state of a job's name to the next, durably. */
    public void change(@Nullable Manifest before, @Nullable Manifest after) {
        Manifest stored = before == null ? null : before.durable();
        Manifest wanted = after == null ? null : after.durable();
        if (stored != null && (wanted == null || !wanted.job().equals(stored.job()))) {
            storage.deleteDurably(FileKind.JOB, stored.job().uuid());
        }
        if (wanted != null
                && (stored == null || !wanted.withRevision(stored.revision()).equals(stored))) {
            storage.replace(FileKind.JOB, wanted.job().uuid(), encode(wanted));
        }
    }
}
