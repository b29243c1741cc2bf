package dev.sortie.server.security;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A directory of key files that changes as the kubelet changes a mounted Secret: by swapping the link {@code ..data}. */
record SecretVolume(Path directory) {
    private static final String PREFIX = "sortie.api-keys.";

    /** Replaces all files, by their callers' names. */
    SecretVolume write(Map<String, String> keys) throws IOException {
        Path version = Files.createTempDirectory(directory, "..version");
        for (Map.Entry<String, String> key : keys.entrySet()) {
            Files.writeString(version.resolve(PREFIX + key.getKey()), key.getValue());
        }
        Path data = directory.resolve("..data");
        Path old = Files.exists(data) ? data.toRealPath() : null;
        Path draft = Files.createSymbolicLink(directory.resolve("..data_tmp"), version.getFileName());
        Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
        for (String name : keys.keySet()) {
            if (!Files.isSymbolicLink(directory.resolve(PREFIX + name))) {
                Files.createSymbolicLink(directory.resolve(PREFIX + name), Path.of("..data", PREFIX + name));
            }
        }
        try (Stream<Path> links = Files.list(directory)) {
            for (Path dangling : links.filter(Files::notExists).toList()) {
                Files.delete(dangling);
            }
        }
        FileSystemUtils.deleteRecursively(old);
        return this;
    }
}
