package dev.sortie.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.io.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * A directory that this process has locked for its own files.
 *
 * <p>Its file {@code identity} holds the lasting id of the replica's storage, and says whether this is the directory with
 * the catalog. Without that one, the runs in the others would look like orphans.
 */
final class DataDirectory implements Closeable {
    private static final String MAIN_IN_FORMAT_1 = " main";

    /** A release that knows only format 1 refuses this mark. It would find no manifests, and delete every run. */
    private static final String MAIN = " main 2";

    private final Path path;
    private final FileChannel identityFile;
    private String identity;

    /** Makes the directory if need be, and locks it. */
    DataDirectory(Path path) throws IOException {
        this.path = Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        this.identityFile = FileChannel.open(
                path.resolve("identity"),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                LocalDisk.PRIVATE);
        if (identityFile.tryLock() == null) {
            identityFile.close();
            throw new IOException("The data directory " + path + " is in use by another process");
        }
        this.identity = new String(Channels.newInputStream(identityFile).readAllBytes(), UTF_8).strip();
    }

    /** Checks that the directories belong together, gives new ones their identity, and returns the main one. */
    static DataDirectory verifyAndFindMain(List<DataDirectory> directories) throws IOException {
        if (directories.stream().allMatch(each -> each.identity.isEmpty())) {
            directories.getFirst().identify(UUID.randomUUID() + MAIN);
        }
        DataDirectory main = directories.stream()
                .filter(each -> each.identity.endsWith(MAIN) || each.identity.endsWith(MAIN_IN_FORMAT_1))
                .findFirst()
                .orElseThrow(
                        () -> new IOException("data-dirs lacks the directory that holds the catalog of the others"));
        for (DataDirectory directory : directories) {
            if (directory.identity.isEmpty()) {
                directory.identify(main.id());
            } else if (!directory.id().equals(main.id())) {
                throw new IOException("The data directory " + directory.path + " belongs to another replica");
            }
        }
        return main;
    }

    private void identify(String newIdentity) throws IOException {
        identityFile.write(UTF_8.encode(newIdentity + "\n"), 0);
        identityFile.force(true);
        // The directory may be new, and so may those above it on its volume.
        for (Path each = path.toAbsolutePath();
                each != null && Files.isWritable(each) && Files.isReadable(each);
                each = each.getParent()) {
            new LocalDisk().sync(each);
            if (each.getParent() != null
                    && !Files.getFileStore(each.getParent()).equals(Files.getFileStore(each))) {
                break;
            }
        }
        identity = newIdentity;
    }

    /** Marks the main directory as being in today's format. */
    void markUpgraded() throws IOException {
        if (!identity.endsWith(MAIN)) {
            identify(id() + MAIN);
        }
    }

    String id() {
        return identity.replaceFirst(" .*", "");
    }

    Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        identityFile.close();
    }
}
