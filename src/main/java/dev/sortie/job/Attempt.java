package dev.sortie.job;

import java.util.UUID;

/**
 * Work on a job that some process has under way: the upload of a part, or the final merges. It holds its place for as
 * long as that process lives.
 *
 * @param bytes with {@code records}, how far it had come when it last said so
 */
public record Attempt(UUID id, String process, long bytes, long records) {
    /** The part number under which the final merges are noted. */
    static final int MERGING = 0;
}
