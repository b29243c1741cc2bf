package dev.sortie.io.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;

/**
 * A file as it was when it was listed, or a directory, whose path ends with {@code /}.
 *
 * @param version differs whenever the file's bytes may differ, like an ETag; empty for a directory
 */
public record FileInfo(String path, long size, String version) {
    /** S3's order of keys: by their bytes in UTF-8. */
    public static final Comparator<String> PATH_ORDER =
            (first, second) -> Arrays.compareUnsigned(first.getBytes(UTF_8), second.getBytes(UTF_8));

    public static FileInfo directory(String path) {
        return new FileInfo(path, 0, "");
    }

    public boolean isDirectory() {
        return path.endsWith("/");
    }
}
