package dev.sortie.runtime.caller;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A count for each caller. It keeps no zeros, so its size follows the callers who are using something. Thread-safe. */
public final class CallerCounts {
    private final Map<String, Long> counts = new ConcurrentHashMap<>();

    /** Returns the new count. */
    public long add(String caller, long amount) {
        Long count = counts.compute(caller, (_, old) -> {
            long sum = amount + (old == null ? 0 : old);
            return sum == 0 ? null : sum;
        });
        return count == null ? 0 : count;
    }

    public long get(String caller) {
        return counts.getOrDefault(caller, 0L);
    }

    public Map<String, Long> all() {
        return Map.copyOf(counts);
    }
}
