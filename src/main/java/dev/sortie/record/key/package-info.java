/**
 * Parses {@code by}, and turns values into bytes whose unsigned order is the sort order. To add a key type, see {@link
 * dev.sortie.record.key.KeyTypes}.
 *
 * <p>The invariant: under one key, no value's encoding is a proper prefix of another's. So a record's keys can simply be
 * concatenated, and inverting a key's bytes reverses its order. The first byte gives the class of the value:
 *
 * <pre>
 * 00      null, under nulls-first
 * 03..FC  a value of the key's type; inverted, it stays within this range
 * FD      a word in an inferred number or time key, followed by its text
 * FE      null
 * FF      an invalid record, under invalid=last
 * </pre>
 *
 * <p>The encodings are short on purpose: the in-memory sort holds eleven key bytes beside each reference, and a date
 * with a price fits in those. They are part of the stored format.
 */
@NullMarked
package dev.sortie.record.key;

import org.jspecify.annotations.NullMarked;
