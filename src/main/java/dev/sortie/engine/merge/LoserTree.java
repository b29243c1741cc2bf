package dev.sortie.engine.merge;

import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/**
 * A tournament tree that merges <em>pieces</em>: sorted sequences of frames in one buffer. Each inner node stores the
 * loser of its match, so replacing the winner takes one comparison per level. Not thread-safe.
 *
 * <p>A piece is represented by a <em>word</em>: eight key bytes of its next frame, taken after the prefix that all frames
 * share. Most matches compare two words, and only equal words need a full comparison.
 */
public final class LoserTree {
    private final NativeBuffer region;
    private final long[] next;
    private final long[] end;

    /** Per piece, the word of the frame after its next one, loaded a round early to hide the cache miss. */
    private final long[] upcoming;

    /** Per node (the root is 1), the losing piece and its word. Words are 63 bits, so subtraction cannot overflow. */
    private final int[] losers;

    private final long[] loserWords;
    private int pieces;
    private int depth;

    public LoserTree(NativeBuffer region, int maxPieces) {
        this.region = region;
        this.next = new long[maxPieces];
        this.end = new long[maxPieces];
        this.upcoming = new long[maxPieces];
        this.losers = new int[maxPieces];
        this.loserWords = new long[maxPieces];
    }

    public void add(long from, long to) {
        next[pieces] = from;
        end[pieces++] = to;
    }

    /** Merges the added pieces, whose keys all share their first {@code commonDepth} bytes, and empties the tree. */
    public void drain(int commonDepth, ResultWriter.Buffer output) throws IOException {
        depth = commonDepth;
        for (int piece = 0; piece < pieces; piece++) {
            lookAhead(piece);
        }
        int winner = play(1);
        for (int live = pieces; live > 1; ) {
            long frame = next[winner];
            output.add(frame);
            next[winner] = frame + Frame.size(region, frame);
            live -= isDone(winner) ? 1 : 0;
            winner = replay(winner);
        }
        // Only one piece is left, so its frames need no comparison.
        for (long frame = next[winner]; frame < end[winner]; frame += Frame.size(region, frame)) {
            output.add(frame);
        }
        pieces = 0;
    }

    /** Builds the subtree at {@code node} and returns its winner. Piece {@code i} is the leaf {@code pieces + i}. */
    private int play(int node) {
        if (node >= pieces) {
            return node - pieces;
        }
        int left = play(2 * node);
        int right = play(2 * node + 1);
        boolean leftWins = precedes(left, right);
        losers[node] = leftWins ? right : left;
        loserWords[node] = word(losers[node], next[losers[node]]);
        return leftWins ? left : right;
    }

    private int replay(int piece) {
        int winner = piece;
        long word = upcoming[piece];
        lookAhead(piece);
        for (int node = (piece + pieces) >>> 1; node > 0; node >>>= 1) {
            int rival = losers[node];
            long rivalWord = loserWords[node];
            // Who wins is a coin's toss, so the swap is done by masks: a branch would be mispredicted half the time.
            long swap = rivalWord == word ? (precedes(rival, winner) ? -1 : 0) : (rivalWord - word) >> 63;
            int pieceChange = (rival ^ winner) & (int) swap;
            long wordChange = (rivalWord ^ word) & swap;
            losers[node] = rival ^ pieceChange;
            loserWords[node] = rivalWord ^ wordChange;
            winner ^= pieceChange;
            word ^= wordChange;
        }
        return winner;
    }

    private void lookAhead(int piece) {
        if (!isDone(piece)) {
            upcoming[piece] = word(piece, next[piece] + Frame.size(region, next[piece]));
        }
    }

    private long word(int piece, long frame) {
        return frame == end[piece] ? Long.MAX_VALUE : Frame.keyWord(region, frame, depth) >>> 1;
    }

    private boolean precedes(int first, int second) {
        return !isDone(first) && (isDone(second) || Frame.compare(region, next[first], next[second], depth) < 0);
    }

    private boolean isDone(int piece) {
        return next[piece] == end[piece];
    }
}
