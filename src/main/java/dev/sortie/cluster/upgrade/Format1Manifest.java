package dev.sortie.cluster.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sortie.job.model.Job;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.job.model.SortedData;
import dev.sortie.job.schema.SchemaJson;
import dev.sortie.record.format.Layout;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A manifest file: one line, {@code sortie-job 1 CRC32C}, and then this as JSON.
 *
 * @param state that of a job, or {@code deleted} in the tombstone that a cluster kept of one
 * @param revision greater with each change in a cluster; 0 on a lone replica
 */
@JsonIgnoreProperties({"attempts", "problem"})
record Format1Manifest(
        Job job, String state, @Nullable Layout layout, List<Integer> accepted, SortedData contents, long revision) {

    /** Orders the manifests that share a job name. The greatest is the current one. */
    static final Comparator<Format1Manifest> AGE = Comparator.comparingLong(Format1Manifest::revision)
            .thenComparing(manifest -> manifest.job().createdAt());

    /** Empty if the file is damaged. */
    static Optional<Format1Manifest> decode(byte[] file) {
        String text = new String(file, UTF_8);
        String json = text.substring(text.indexOf('\n') + 1);
        CRC32C checksum = new CRC32C();
        checksum.update(json.getBytes(UTF_8));
        return text.startsWith("sortie-job 1 " + HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n")
                ? Optional.of(SchemaJson.MAPPER.readValue(json, Format1Manifest.class))
                : Optional.empty();
    }

    boolean isTombstone() {
        return state.equals("deleted");
    }

    /** Of two versions of one job, the tombstone wins, and else the later revision. */
    Format1Manifest or(Format1Manifest other) {
        if (isTombstone() != other.isTombstone()) {
            return isTombstone() ? this : other;
        }
        return revision >= other.revision ? this : other;
    }

    Manifest toManifest() {
        return new Manifest(
                job,
                JobState.valueOf(state.toUpperCase(Locale.ROOT)),
                layout,
                accepted,
                contents,
                Map.of(),
                null,
                Map.of(),
                null);
    }
}
