package dev.sortie.benchmark.verification;

import static dev.sortie.benchmark.data.LineFiles.LINE_BYTES;
import static dev.sortie.benchmark.verification.OutputVerifier.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sortie.benchmark.data.LineFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.Uncheck;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Verifies a directory of split files that were sorted from {@link LineFiles}, in one pass: the order within and across
 * the files, the {@link Digest} of all lines, and what the manifest says of each file.
 */
public final class SplitOutputVerifier {
    private static final String MANIFEST = "_manifest.json";
    private static final int BLOCK_BYTES = 10_000 * LINE_BYTES;

    /** Consecutive lines that are known to be in order. */
    private record Lines(String first, String last, Digest digest) {
        Lines followedBy(Lines next) {
            require(last.compareTo(next.first) <= 0, "Out of order:\n" + last + "\n" + next.first);
            return new Lines(first, next.last, digest.plus(next.digest));
        }
    }

    private SplitOutputVerifier() {}

    /** Throws {@link IllegalStateException} if the output is wrong. */
    public static void check(Path directory, Digest expected) throws IOException {
        JsonNode manifest = JsonMapper.shared().readTree(directory.resolve(MANIFEST));
        List<JsonNode> entries = manifest.required("files").valueStream().toList();
        List<String> listed = Stream.concat(
                        Stream.of(MANIFEST), entries.stream().map(SplitOutputVerifier::path))
                .toList();
        try (var files = Files.list(directory)) {
            List<String> present =
                    files.map(file -> file.getFileName().toString()).sorted().toList();
            require(present.equals(listed), "Expected the files " + listed + " but found " + present);
        }
        Digest found = entries.parallelStream()
                .map(entry -> Uncheck.get(() -> checkFile(directory.resolve(path(entry)), entry)))
                .reduce(Lines::followedBy)
                .map(Lines::digest)
                .orElse(Digest.NONE);
        require(found.equals(expected), "Expected " + expected + " but found " + found);
        require(manifest.required("records").asLong() == found.records(), "The manifest miscounts the records");
    }

    private static String path(JsonNode entry) {
        return entry.required("path").asString();
    }

    private static Lines checkFile(Path file, JsonNode entry) throws IOException {
        var checksum = new CRC32C();
        byte[] block = new byte[BLOCK_BYTES];
        Stream.Builder<Lines> blocks = Stream.builder();
        try (var input = Files.newInputStream(file)) {
            for (int length; (length = input.readNBytes(block, 0, BLOCK_BYTES)) > 0; ) {
                require(length % LINE_BYTES == 0, file + " ends within a line");
                checksum.update(block, 0, length);
                blocks.add(checkBlock(block, length));
            }
        }
        Lines lines = blocks.build()
                .reduce(Lines::followedBy)
                .orElseThrow(() -> new IllegalStateException(file + " is empty"));
        require(
                entry.required("records").asLong() == lines.digest().records()
                        && entry.required("bytes").asLong() == Files.size(file)
                        && HexFormat.fromHexDigitsToLong(
                                        entry.required("crc32c").asString())
                                == checksum.getValue()
                        && entry.required("first").required(0).asString().equals(lines.first())
                        && entry.required("last").required(0).asString().equals(lines.last()),
                "The manifest is wrong in " + entry);
        return lines;
    }

    private static Lines checkBlock(byte[] block, int length) {
        Digest digest = Digest.NONE;
        for (int start = 0; start < length; start += LINE_BYTES) {
            int end = start + LINE_BYTES;
            require(block[end - 1] == '\n', "The line ends have changed");
            if (start > 0 && Arrays.compareUnsigned(block, start - LINE_BYTES, start, block, start, end) > 0) {
                throw new IllegalStateException("Out of order:\n" + line(block, start));
            }
            digest = digest.plus(Digest.ofRecord(block, start, LINE_BYTES - 1));
        }
        return new Lines(line(block, 0), line(block, length - LINE_BYTES), digest);
    }

    private static String line(byte[] block, int start) {
        return new String(block, start, LINE_BYTES - 1, US_ASCII);
    }
}
