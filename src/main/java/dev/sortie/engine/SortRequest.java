package dev.sortie.engine;

import dev.sortie.format.ReadOptions;
import dev.sortie.lane.Selection;

/** A sort as it was asked for, through whichever interface. */
public record SortRequest(ReadOptions options, Selection selection) {}
