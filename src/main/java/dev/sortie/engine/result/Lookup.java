package dev.sortie.engine.result;

import dev.sortie.record.key.KeyRange;
import java.util.List;
import java.util.stream.Stream;

/**
 * Selects from a result by key: the records whose first keys equal {@code key}, and whose next keys lie in {@code [from,
 * to)} in the result's own order. Each list has values as a user writes them, one for each key, and may be empty.
 */
public record Lookup(List<String> key, List<String> from, List<String> to) {
    public boolean isGiven() {
        return !key.isEmpty() || !from.isEmpty() || !to.isEmpty();
    }

    /** Whether it names keys beyond the {@code uniqueKeys} that make a group, and so may select a part of one. */
    boolean splitsGroups(int uniqueKeys) {
        return keys() > uniqueKeys;
    }

    KeyRange range(LookupEncoder encoder) {

        encoder.checkCount(keys());
        encoder.checkBound(key.size(), from);
        encoder.checkBound(key.size(), to);
        return new KeyRange(
                encoder.encode(keyAnd(from), keys()),
                to.isEmpty() ? encoder.after(key, keys()) : encoder.encode(keyAnd(to), keys()));
    }

    /** How many of the order's keys it names. */
    private int keys() {
        return key.size() + Math.max(from.size(), to.size());
    }

    /** The least range of whole groups around {@link #range}. */
    KeyRange rangeOfGroups(LookupEncoder encoder, int uniqueKeys) {
        List<String> first = keyAnd(from);
        List<String> last = keyAnd(to);
        return new KeyRange(
                encoder.encode(first.subList(0, Math.min(uniqueKeys, first.size())), keys()),
                encoder.after(last.subList(0, Math.min(uniqueKeys, last.size())), keys()));
    }

    private List<String> keyAnd(List<String> more) {
        return Stream.concat(key.stream(), more.stream()).toList();
    }
}
