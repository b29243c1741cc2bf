package dev.sortie.runtime.caller;

/**
 * Shares what cannot be taken back, such as connections, by a dynamic threshold: a caller may hold nine times what is free. One
 * alone gets 90%, {@code n} who all want more tend to {@code 9 / (9n + 1)} each, and some always stays free for a new one.
 */
public final class FairShare {
    private static final int TIMES_FREE = 9;

    private FairShare() {}

    public static boolean allowsMore(long held, long free) {
        return held == 0 || held < TIMES_FREE * free;
    }
}
