/**
 * The {@link dev.sortie.compress.Outlet} that a result is written to, and those that compress it. Each writes one gzip
 * member or one zstd frame that ends with a checksum, so a file that was cut off anywhere fails to unpack. Both use
 * their quickest level, as any other takes longer than the sort.
 */
@NullMarked
package dev.sortie.compress;

import org.jspecify.annotations.NullMarked;
