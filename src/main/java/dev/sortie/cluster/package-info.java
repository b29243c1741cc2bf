/**
 * Jobs across replicas: the seams of {@link dev.sortie.job} on embedded Hazelcast.
 *
 * <p>An upload is dealt block by block to all replicas. Each sorts its share with the one engine, and has the next replica
 * copy its runs. For a download, each holder merges its runs for the wanted slices, and the replica that answers merges
 * those streams with its own runs. If a holder is lost, that merge starts again, where it had got to, on the copies.
 *
 * <p>Every replica keeps every manifest. A change needs a majority, and a read asks one, so the two always meet.
 */
@NullMarked
package dev.sortie.cluster;

import org.jspecify.annotations.NullMarked;
