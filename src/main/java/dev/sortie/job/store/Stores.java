package dev.sortie.job.store;

import dev.sortie.io.store.Store;
import dev.sortie.job.request.CallerNames;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** The service's stores, by name. Thread-safe. */
public record Stores(SortedMap<String, Entry> byName) implements AutoCloseable {
    public static final Stores NONE = new Stores(new TreeMap<>());

    /** A store with the names of the callers that may read it and write it. */
    public record Entry(Store store, Set<String> readers, Set<String> writers) {
        public boolean mayRead(String caller) {
            return CallerNames.includes(readers, caller);
        }

        public boolean mayWrite(String caller) {
            return CallerNames.includes(writers, caller);
        }
    }

    /** The stores that {@code caller} may read or write. To that caller, no other exists. */
    public SortedMap<String, Entry> visibleTo(String caller) {
        SortedMap<String, Entry> visible = new TreeMap<>(byName);
        visible.values().removeIf(entry -> !entry.mayRead(caller) && !entry.mayWrite(caller));
        return visible;
    }

    public Store forReading(String caller, String name) {
        return permitted(caller, name, Entry::mayRead, "readers");
    }

    public Store forWriting(String caller, String name) {
        return permitted(caller, name, Entry::mayWrite, "writers");
    }

    private Store permitted(String caller, String name, BiPredicate<Entry, String> may, String role) {
        SortedMap<String, Entry> visible = visibleTo(caller);
        Entry entry = visible.get(name);
        if (entry == null) {
            String others = visible.isEmpty()
                    ? "The operator names stores in sortie.stores."
                    : "The stores are: " + String.join(", ", visible.keySet()) + ".";
            throw ErrorCode.STORE_NOT_FOUND.because("There is no store " + Problem.quote(name) + ". " + others);
        }
        if (!may.test(entry, caller)) {
            throw ErrorCode.FORBIDDEN.because("The caller is not among the " + role + " of the store " + name + ".");
        }
        return entry.store();
    }

    @Override
    public void close() {
        byName.values().forEach(entry -> entry.store().close());
    }
}
