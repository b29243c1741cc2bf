package dev.sortie.io.store;

import java.util.List;

/** A draft that is completely written. {@code parts} is what its writers have returned, in the order of their offsets. */
public record StagedFile(Draft draft, long size, List<String> parts) {}
