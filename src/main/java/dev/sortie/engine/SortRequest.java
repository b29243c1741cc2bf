package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.ReadOptions;

/** A sort as it was asked for, through whichever interface. */
public record SortRequest(ReadOptions options, LimitSpec limitSpec) {}
