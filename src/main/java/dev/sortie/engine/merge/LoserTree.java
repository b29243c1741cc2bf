package dev.sortie.engine.merge;

import dev.sortie.engine.limit.ResultWriter;
import dev.sortie.record.frame.Frame;
import dev.sortie.runtime.memory.NativeBuffer;
import java.io.IOException;

/**
 * Merges pieces of sorted frames that lie in one region, by a tournament in which each node remembers who lost there.
 * Replacing the winner then takes one comparison for each level. One to a thread.
 *
 * <p>Each piece's next frame is stood for by eight key bytes, taken after the prefix that all the frames share, so most
 * comparisons are of two numbers.
 */
final class LoserTree {
    private final NativeBuffer region;
    private final long[] next;
    private final long[] end;

    /** The key bytes of the frame after each piece's next one. Fetched a round early, they are there when it wins. */
    private final long[] upcoming;

    /** For each node from 1, the piece that lost there and its key bytes, less a bit so that they can be subtracted. */
    private final int[] losers;

    private final long[] loserWords;
    private int pieces;
    private int depth;

    LoserTree(NativeBuffer region, int maxPieces) {
        this.region = region;
        this.next = new long[maxPieces];
        this.end = new long[maxPieces];
        this.upcoming = new long[maxPieces];
        this.losers = new int[maxPieces];
        this.loserWords = new long[maxPieces];
    }

    void add(long from, long to) {
        next[pieces] = from;
        end[pieces++] = to;
    }

    /** Merges the pieces that were added, whose keys agree up to the depth, and forgets them. */
    void drain(int commonDepth, ResultWriter.Buffer output) throws IOException {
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
        // The last piece has no rival, so its whole stretch goes out without a comparison.
        for (long frame = next[winner]; frame < end[winner]; frame += Frame.size(region, frame)) {
            output.add(frame);
        }
        pieces = 0;
    }

    /** Plays the matches below a node, and gives their winner. The pieces are the nodes from {@code pieces} on. */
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
