package dev.sortie.engine.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sortie.io.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * A data directory that this process has locked.
 *
 * <p>Its {@code identity} file holds the replica's permanent storage id, and marks the main directory, which holds the
 * catalog. Starting without the main directory is an error, because all other runs would look like orphans.
 */
final class DataDirectory implements Closeable {
    private static final String MAIN_IN_FORMAT_1 = " main";

    /** Releases that know only format 1 reject this marker. They would find no manifests, and delete every run. */
    private static final String MAIN = " main 2";

    private final Path path;
    private final FileChannel identityFile;
    private String identity;

    /** Creates the directory if needed, and locks it. */
    DataDirectory(Path path) throws IOException {
        this.path = Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        this.identityFile = FileChannel.open(path.resolve("identity"), Set.of(CREATE, READ, WRITE), LocalDisk.PRIVATE);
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
        // The directory and its ancestors may be new, so sync each one up to the root of the volume.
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

    /** Marks the main directory as being in the current format. */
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
