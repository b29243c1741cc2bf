package dev.sortie.cli;

import static java.util.Objects.requireNonNull;

import dev.sortie.io.store.Store;
import dev.sortie.io.volume.VolumeStore;
import dev.sortie.runtime.metrics.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** A path of the command line, as a path in a store whose messages name files as the user does. */
record StoreLocation(Store store, String path) {
    /**
     * A directory to write, whose name ends with a slash. The store is its nearest ancestor that exists, so that links
     * lead anywhere, and the free space is that of the right file system.
     */
    static StoreLocation ofDirectory(String name) throws IOException {
        Path wanted = Path.of(name).toAbsolutePath();
        Path root = wanted;
        while (!Files.isDirectory(root)) {
            root = requireNonNull(root.getParent());
        }
        String path = root.equals(wanted) ? "" : wanted.subpath(root.getNameCount(), wanted.getNameCount()) + "/";
        return new StoreLocation(new VolumeStore(root, naming(path, name), new Metrics()), path);
    }

    /**
     * A local {@code directory} to search, whose name is empty or ends with a slash. The store is the whole file system,
     * so that links lead anywhere.
     */
    static StoreLocation toSearch(String directory) throws IOException {
        Path real = Path.of(directory).toRealPath();
        String path = real.getNameCount() == 0 ? "" : real.toString().substring(1) + "/";
        return new StoreLocation(new VolumeStore(Path.of("/"), naming(path, directory), new Metrics()), path);
    }

    private static UnaryOperator<String> naming(String path, String name) {
        return file -> file.startsWith(path) ? name + file.substring(path.length()) : name;
    }

    String name() {
        return store.nameOf(path);
    }
}
