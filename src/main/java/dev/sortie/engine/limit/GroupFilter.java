package dev.sortie.engine.limit;

import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;

/** Decides which of a sequence of sorted frames {@code unique} keeps. Frames are given by their offsets in a buffer. */
public final class GroupFilter {
    public static final long NONE = -1;

    private final LimitSpec.Keep keep;
    private final long perGroup;

    /** The latest frame of the current group, and how many frames the group has had. */
    private long member = NONE;

    private long members;

    /** Ignores the offset and the limit of {@code limitSpec}. */
    public GroupFilter(LimitSpec limitSpec) {
        this.keep = limitSpec.keep();
        this.perGroup = limitSpec.perGroup();
    }

    /** Takes the next frame, and returns the one that is now known to be kept, or {@link #NONE}. */
    public long add(NativeBuffer frames, long frame) {
        long ended = member != NONE && Frame.sameGroup(frames, member, frame) ? NONE : endGroup();
        member = frame;
        return keep == LimitSpec.Keep.FIRST && members++ < perGroup ? frame : ended;
    }

    /** Returns the frame that is kept for being the last of its group, or {@link #NONE}. */
    public long endGroup() {
        long kept = keep == LimitSpec.Keep.LAST ? member : NONE;
        member = NONE;
        members = 0;
        return kept;
    }

    /** The size of the one frame that is still needed, or 0. */
    int pendingSize(NativeBuffer frames) {
        return member == NONE ? 0 : Frame.size(frames, member);
    }

    /** Moves the frame that is still needed to the start of {@code next}, which holds the frames from now on. */
    void move(NativeBuffer frames, NativeBuffer next) {
        if (member != NONE) {
            next.put(0, frames, member, pendingSize(frames));
            member = 0;
        }
    }
}
