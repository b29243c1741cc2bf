package dev.sortie.record.reader;

import dev.sortie.record.format.Layout;
import dev.sortie.record.frame.Frame;
import dev.sortie.record.key.Shuffle;
import dev.sortie.runtime.memory.NativeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Gives the frames of one file their keys under {@link Shuffle}. {@link KeyExtractor} has left each record's number within
 * its block in the key's place, since blocks are encoded before it is known how many records precede them.
 *
 * @param trailing the number of key bytes after the shuffle's
 */
record ShuffleKeys(long fileSeed, int trailing) {
    /** Null unless the layout is that of a shuffle. {@code file} counts from 0. */
    static @Nullable ShuffleKeys of(Layout layout, int file) {
        Shuffle shuffle = layout.shuffle();
        return shuffle == null
                ? null
                : new ShuffleKeys(shuffle.seedOf(file), layout.uniqueKeys() > 0 ? Integer.BYTES : 0);
    }

    /** Completes the first {@code length} bytes of {@code frames}, whose block follows {@code before} records. */
    void assign(NativeBuffer frames, int length, long before) {
        for (long frame = 0; frame < length; frame += Frame.size(frames, frame)) {
            int start = Frame.keyLength(frames, frame) - trailing - Shuffle.LENGTH;
            // The key of an invalid record is shorter.
            if (start >= 0) {
                long key = Shuffle.keyOf(fileSeed, before + Frame.keyWord(frames, frame, start));
                frames.putLong(frame + Frame.HEADER + start, Long.reverseBytes(key));
            }
        }
    }
}
