/**
 * Reads values as people and programs write them: numbers, dates, versions, addresses and sizes. Each class gives the
 * value in one plain form, or null if the text is not such a value, and knows nothing of keys. All are thread-safe.
 */
@NullMarked
package dev.sortie.record.value;

import org.jspecify.annotations.NullMarked;
