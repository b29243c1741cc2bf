package dev.sortie.cluster.consensus;

import java.util.List;

/** How a cluster began: the id that it was given, and its first voters. */
public record Founding(String cluster, List<Member> voters) {}
