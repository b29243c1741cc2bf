/**
 * Run files, the directories that hold them, and the disk quota. Every byte goes through {@link dev.sortie.io.Disk},
 * where tests inject faults. {@code docs/storage.md} gives the formats.
 */
@NullMarked
package dev.sortie.engine.storage;

import org.jspecify.annotations.NullMarked;
