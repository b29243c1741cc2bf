package dev.sortie.job.model;

import java.util.UUID;

/**
 * An attempt's hold on the runs that are written for it, which keeps them from being collected as orphans.
 *
 * @param cluster the id of the cluster in whose catalog the attempt is listed
 * @param logIndex an index of the catalog's log at which the attempt had begun. A replica that has applied less cannot
 *     tell an attempt that has ended from one that it has not heard of yet.
 */
public record Claim(String cluster, UUID attempt, long logIndex) {}
