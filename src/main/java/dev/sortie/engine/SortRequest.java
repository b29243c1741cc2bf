package dev.sortie.engine;

import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.ReadOptions;

/** The parameters of a sort, from the HTTP API or the command line. */
public record SortRequest(ReadOptions options, LimitSpec limitSpec) {}
