package dev.sortie.cluster.consensus;

import org.jspecify.annotations.Nullable;

/**
 * A message with its sender.
 *
 * @param cluster the id of the sender's cluster; null until it has one
 */
public record Envelope(String from, @Nullable String cluster, Message message) {}
