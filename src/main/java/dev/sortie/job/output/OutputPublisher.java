package dev.sortie.job.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.io.store.Destination;
import dev.sortie.io.store.Draft;
import dev.sortie.io.store.StagedFile;
import dev.sortie.job.model.OutputSpec;
import dev.sortie.job.model.WrittenFile;
import dev.sortie.record.format.Layout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Makes the files that have been written visible, and lists them in {@code _manifest.json}. */
public record OutputPublisher(Destination destination, OutputSpec spec, Layout layout) {
    private record ManifestJson(String order, long records, List<FileJson> files) {}

    /** {@code first} and {@code last} have a value for each key. */
    private record FileJson(
            String path,
            long records,
            long bytes,
            String crc32c,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<@Nullable String> first,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<@Nullable String> last) {}

    /** {@code written} is all that the job's writers have returned, in the order of their ranges. */
    public void publish(List<WrittenFile> written) {
        destination.publish(staged(spec, written), spec.path().isDirectory() ? manifest(written) : null);
    }

    /** The ids of the drafts that are at an output before a job writes there, and so are not its own. */
    public static List<String> foreignDrafts(Destination destination) {
        return destination.listDrafts().stream().map(Draft::id).toList();
    }

    /**
     * Discards the drafts of writers that were killed or cut off, whose ids nobody knows. It cannot tell them from drafts
     * that others have begun at the same names since {@code foreign} was listed, so call it only after such a loss.
     *
     * @param checkpoint throws if the output may belong to a later job by now
     */
    public static void discardOrphans(Destination destination, List<String> foreign, Runnable checkpoint) {
        for (Draft draft : destination.listDrafts()) {
            if (!foreign.contains(draft.id())) {
                checkpoint.run();
                destination.discard(draft);
            }
        }
    }

    /** The files to publish, with the ranges of a single file joined. */
    public static List<StagedFile> staged(OutputSpec spec, List<WrittenFile> written) {
        List<StagedFile> files = written.stream().map(WrittenFile::staged).toList();
        if (spec.path().isDirectory()) {
            return files;
        }
        long size = files.stream().mapToLong(StagedFile::size).sum();
        List<String> parts =
                files.stream().flatMap(file -> file.parts().stream()).toList();
        return List.of(new StagedFile(files.getFirst().draft(), size, parts));
    }

    private byte[] manifest(List<WrittenFile> written) {
        List<FileJson> files = new ArrayList<>();
        Set<String> directories = new HashSet<>();
        for (WrittenFile file : written) {
            String path = file.staged().draft().name();
            String name = spec.fileName(files.size(), layout.dialect().format());
            if (!path.endsWith(name)) {
                throw new IllegalStateException("The planner and a writer disagree on which file is " + name);
            }
            directories.add(path.substring(0, path.length() - name.length()));
            String checksum = HexFormat.of().toHexDigits((int) file.crc32c());
            files.add(new FileJson(path, file.records(), file.staged().size(), checksum, file.first(), file.last()));
        }
        FileLimits.checkPartitions(directories.size());
        long records = files.stream().mapToLong(FileJson::records).sum();
        ManifestJson manifest = new ManifestJson(layout.order(), records, files);
        return (JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(manifest) + "\n")
                .getBytes(UTF_8);
    }
}
