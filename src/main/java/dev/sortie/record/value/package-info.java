/**
 * Parsers for values as people and programs write them: numbers, dates, versions, addresses and sizes. All are
 * thread-safe, and return null for invalid text. {@link dev.sortie.record.key.KeyTypes} makes key types of them.
 */
@NullMarked
package dev.sortie.record.value;

import org.jspecify.annotations.NullMarked;
