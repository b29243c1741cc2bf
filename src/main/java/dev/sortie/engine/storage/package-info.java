/**
 * Data files, the directories that hold them, and the disk quota. Their bytes go through {@link dev.sortie.io.Disk},
 * where tests inject faults.
 */
@NullMarked
package dev.sortie.engine.storage;

import org.jspecify.annotations.NullMarked;
