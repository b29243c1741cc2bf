/**
 * Parses {@code by}, and turns values into bytes whose unsigned order is the sort order.
 *
 * <p>The invariant: no key's bytes are a prefix of another value's bytes under the same key. So the keys of a record can
 * simply be joined, and inverting a key's bytes reverses its order. The first byte tells the class of the value:
 *
 * <pre>
 * 00      no value, under nulls-first
 * 03..FC  a value of the key's type; inverted, it stays within this range
 * FD      a word in an inferred number or time key, followed by its text
 * FE      no value
 * FF      an invalid record, under invalid=last
 * </pre>
 *
 * <p>The encodings are short on purpose: the in-memory sort holds eleven key bytes beside each reference, and a date
 * with a price fits in those. They are part of the stored format.
 */
@NullMarked
package dev.sortie.record.key;

import org.jspecify.annotations.NullMarked;
