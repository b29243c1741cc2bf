package dev.sortie.runtime.memory;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Reuses mappings and their pages across requests, because faulting a page in can cost more than sorting its contents.
 * Resident pages that no reservation accounts for are <em>surplus</em>, and are released when memory is needed.
 *
 * <p>Guarded by the budget's lock.
 */
final class MappingPool {
    private final Set<MemoryMapping> all = new LinkedHashSet<>();
    private final Map<Long, Deque<MemoryMapping>> idleByCapacity = new HashMap<>();
    private long surplus;

    MemoryMapping take(long minCapacity) {
        long capacity = Long.highestOneBit(Math.max(minCapacity, MemoryMapping.PAGE) * 2 - 1);
        MemoryMapping mapping = idle(capacity).pollLast();
        if (mapping == null) {
            mapping = new MemoryMapping(capacity);
            all.add(mapping);
        }
        return mapping;
    }

    void resize(MemoryMapping mapping, long used) {
        surplus -= mapping.resident - mapping.used;
        mapping.used = used;
        mapping.resident = Math.max(mapping.resident, used);
        surplus += mapping.resident - used;
    }

    void giveBack(MemoryMapping mapping) {
        resize(mapping, 0);
        idle(mapping.capacity).addLast(mapping);
    }

    /** Returns surplus pages to the operating system until at most {@code allowed} bytes of them remain. */
    void trimTo(long allowed) {
        while (surplus > allowed) {
            MemoryMapping largest = Collections.max(all, Comparator.comparingLong(each -> each.resident - each.used));
            long cut = Math.min(largest.resident - largest.used, surplus - allowed);
            surplus -= cut;
            if (cut == largest.resident && idle(largest.capacity).remove(largest)) {
                all.remove(largest);
                largest.unmap();
            } else {
                largest.discardFrom(largest.resident - cut);
            }
        }
    }

    private Deque<MemoryMapping> idle(long capacity) {
        return idleByCapacity.computeIfAbsent(capacity, _ -> new ArrayDeque<>());
    }
}
