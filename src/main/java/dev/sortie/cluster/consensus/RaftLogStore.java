package dev.sortie.cluster.consensus;

import static java.util.Objects.requireNonNull;

import dev.sortie.cluster.consensus.LogRecord.Identity;
import dev.sortie.io.Disk;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * MicroRaft's durable state in one {@link LogFile}: a snapshot, and the entries after it. Event loop only.
 *
 * <p>MicroRaft takes frequent snapshots, which are cheap in memory. The file is rewritten from one only when its
 * entries exceed a quarter of the size of its snapshot, which keeps the amortized work per entry constant. The rewrite
 * runs in the background, so that heartbeats continue.
 */
final class RaftLogStore implements RaftStore, Closeable {
    static final String FILE_NAME = "catalog";

    private static final Logger LOG = LoggerFactory.getLogger(RaftLogStore.class);

    private final Disk disk;
    private final Path path;
    private final EventLoop loop;
    private final long minCompaction;
    private final List<LogRecord> unflushed = new ArrayList<>();

    /** The entries after the latest snapshot, or after the one that is being written. */
    private final NavigableMap<Long, LogEntry> entries = new TreeMap<>();

    /** The chunks of snapshots that are not complete yet, by their index and number. */
    private final Map<Long, SortedMap<Integer, SnapshotChunk>> incoming = new HashMap<>();

    private final List<SnapshotChunk> storedSnapshot = new ArrayList<>();
    private Identity identity;
    private LogRecord.Term term = new LogRecord.Term(0, null);
    private @Nullable LogFile file;
    private long compactedSize;
    private boolean compacting;

    /** Opens the file, or makes one for the new member if there is none. */
    RaftLogStore(ConsensusContext context, Member newMember) throws IOException {
        this.disk = context.disk();
        this.path = context.directory().resolve(FILE_NAME);
        this.loop = context.loop();
        this.minCompaction = context.snapshotInterval() * 1000L;
        this.identity = new Identity(newMember, null, null);
        disk.delete(backgroundDraft());
        try {
            file = LogFile.open(disk, path, this::replay);
        } catch (NoSuchFileException first) {
            rewrite(List.of());
        }
    }

    private Path backgroundDraft() {
        return path.resolveSibling(FILE_NAME + ".draft");
    }

    private void replay(byte[] line) {
        for (LogRecord record : RaftJson.MAPPER.readValue(line, LogRecord[].class)) {
            if (record instanceof LogRecord.Snapshot(SnapshotChunk chunk)) {
                storedSnapshot.add(chunk);
                compactedSize += line.length;
            }
            remember(record);
        }
    }

    private void remember(LogRecord record) {
        switch (record) {
            case Identity changed -> identity = changed;
            case LogRecord.Term changed -> term = changed;
            case LogRecord.Append(LogEntry entry) -> {
                entries.tailMap(entry.getIndex()).clear();
                entries.put(entry.getIndex(), entry);
            }
            case LogRecord.Truncate(long from) -> entries.tailMap(from).clear();
            case LogRecord.Snapshot _ -> {}
        }
    }

    Identity identity() {
        return identity;
    }

    LogRecord.Term term() {
        return term;
    }

    List<LogEntry> entries() {
        return List.copyOf(entries.values());
    }

    /** The snapshot that the file had when it was opened or reset. It is given once, and not kept in memory after that. */
    List<SnapshotChunk> takeStoredSnapshot() {
        List<SnapshotChunk> chunks = List.copyOf(storedSnapshot);
        storedSnapshot.clear();
        return chunks;
    }

    void setIdentity(Identity changed) throws IOException {
        add(changed);
        flush();
    }

    /** Replaces the file with one that holds only a new identity and {@code snapshot}, which may be empty. */
    void reset(Identity changed, List<SnapshotChunk> snapshot) throws IOException {
        identity = changed;
        term = new LogRecord.Term(snapshot.isEmpty() ? 0 : snapshot.getFirst().getTerm(), null);
        entries.clear();
        incoming.clear();
        storedSnapshot.clear();
        storedSnapshot.addAll(snapshot);
        rewrite(snapshot);
    }

    /** Nothing to do: {@link Identity} holds the member and the first voters, and the log shows whether it votes. */
    @Override
    public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState state) {}

    @Override
    public void persistAndFlushInitialGroupMembers(RaftGroupMembersView members) {}

    @Override
    public void persistAndFlushTerm(RaftTermPersistentState state) throws IOException {
        add(new LogRecord.Term(state.getTerm(), state.getVotedFor()));
        flush();
    }

    @Override
    public void persistLogEntries(List<LogEntry> added) {
        added.forEach(entry -> add(new LogRecord.Append(entry)));
    }

    @Override
    public void truncateLogEntriesFrom(long index) {
        add(new LogRecord.Truncate(index));
    }

    /** Old entries go when the file is rewritten. */
    @Override
    public void truncateLogEntriesUntil(long index) {}

    @Override
    public void persistSnapshotChunk(SnapshotChunk chunk) {
        incoming.computeIfAbsent(chunk.getIndex(), _ -> new TreeMap<>()).put(chunk.getSnapshotChunkIndex(), chunk);
    }

    @Override
    public void deleteSnapshotChunks(long index, int count) {
        incoming.remove(index);
    }

    private void add(LogRecord record) {
        remember(record);
        unflushed.add(record);
    }

    @Override
    public void flush() throws IOException {
        if (!unflushed.isEmpty()) {
            requireNonNull(file).commit(encode(unflushed));
            unflushed.clear();
        }
        for (SortedMap<Integer, SnapshotChunk> chunks : List.copyOf(incoming.values())) {
            SnapshotChunk first = chunks.firstEntry().getValue();
            if (chunks.size() == first.getSnapshotChunkCount()) {
                incoming.remove(first.getIndex());
                store(List.copyOf(chunks.values()));
            }
        }
    }

    private void store(List<SnapshotChunk> snapshot) throws IOException {
        SnapshotChunk first = snapshot.getFirst();
        LogEntry covered = entries.get(first.getIndex());
        if (covered == null || covered.getTerm() != first.getTerm()) {
            // The snapshot came from the leader and is not covered by our entries, so it must be stored now.
            entries.clear();
            rewrite(snapshot);
        } else if (!compacting) {
            entries.headMap(first.getIndex(), true).clear();
            if (requireNonNull(file).size() - compactedSize > Math.max(minCompaction, compactedSize / 4)) {
                compactInBackground(snapshot);
            }
        }
    }

    private void rewrite(List<SnapshotChunk> snapshot) throws IOException {
        switchTo(writeDraft(path.resolveSibling(FILE_NAME + ".new"), snapshot));
        requireNonNull(file).syncName();
    }

    private void compactInBackground(List<SnapshotChunk> snapshot) {
        LogFile outgrown = requireNonNull(file);
        compacting = true;
        loop.runInBackground(() -> {
            try {
                LogFile draft = writeDraft(backgroundDraft(), snapshot);
                loop.execute(() -> finishCompaction(outgrown, draft));
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                loop.execute(() -> abandonCompaction(e));
            }
        });
    }

    private void finishCompaction(LogFile outgrown, LogFile draft) {
        try {
            if (outgrown.equals(file)) {
                switchTo(draft);
            } else {
                draft.close();
                disk.delete(backgroundDraft());
            }
            compacting = false;
        } catch (IOException e) {
            abandonCompaction(e);
        }
    }

    private void abandonCompaction(Throwable cause) {
        compacting = false;
        try {
            disk.delete(backgroundDraft());
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
        LOG.warn("Could not compact the catalog's log. It stays whole, and this will be tried again.", cause);
    }

    private LogFile writeDraft(Path draftPath, List<SnapshotChunk> snapshot) throws IOException {
        LogFile draft = LogFile.draft(disk, draftPath);
        try {
            for (SnapshotChunk chunk : snapshot) {
                draft.append(encode(List.of(new LogRecord.Snapshot(chunk))));
            }
            draft.sync();
            return draft;
        } catch (IOException e) {
            draft.close();
            throw e;
        }
    }

    /** Completes a draft with all that follows its snapshot, and puts it in place of the file. */
    private void switchTo(LogFile draft) throws IOException {
        List<LogRecord> rest = new ArrayList<>(List.of(identity, term));
        entries.values().forEach(entry -> rest.add(new LogRecord.Append(entry)));
        long snapshotSize = draft.size();
        try {
            draft.commit(encode(rest));
            draft.replace(path);
        } catch (IOException e) {
            draft.close();
            throw e;
        }
        LogFile old = file;
        file = draft;
        compactedSize = snapshotSize;
        if (old != null) {
            old.close();
        }
    }

    private static byte[] encode(List<LogRecord> records) {
        return RaftJson.MAPPER.writeValueAsBytes(records.toArray(LogRecord[]::new));
    }

    @Override
    public void close() throws IOException {
        LogFile open = file;
        file = null;
        if (open != null) {
            open.close();
        }
    }
}
