package dev.sortie.job;

import java.io.Serializable;

/** A replica, with its memory and disk in bytes. */
public record ReplicaStatus(String name, long memoryUsed, long memoryLimit, long diskUsed, long diskQuota)
        implements Serializable {}
