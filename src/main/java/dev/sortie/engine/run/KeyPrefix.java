package dev.sortie.engine.run;

import dev.sortie.record.frame.Frame;
import dev.sortie.record.frame.SortPosition;
import dev.sortie.runtime.memory.NativeBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** The start of a frame's key, which mostly settles a comparison without the frame. {@code hex} holds its bytes. */
public record KeyPrefix(String hex) {
    static final int MAX_LENGTH = 63;

    static byte[] bytesOf(NativeBuffer frames, long frame) {
        return frames.toArray(frame + Frame.HEADER, Math.min(MAX_LENGTH, Frame.keyLength(frames, frame)));
    }

    static KeyPrefix of(byte[] prefix) {
        return new KeyPrefix(HexFormat.of().formatHex(prefix));
    }

    int compareTo(SortPosition position) {
        return compare(HexFormat.of().parseHex(hex), position);
    }

    /** Negative if the frame sorts before {@code position}, positive if after it, and 0 if the prefix does not tell. */
    static int compare(byte[] prefix, SortPosition position) {
        byte[] key = position.key();
        int order = Arrays.compareUnsigned(prefix, 0, prefix.length, key, 0, Math.min(MAX_LENGTH, key.length));
        return order == 0 && key.length <= MAX_LENGTH && position.position() < 0 ? 1 : order;
    }
}
