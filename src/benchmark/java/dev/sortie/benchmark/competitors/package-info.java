/**
 * The programs that are timed: Sortie's interfaces and its peers. To add a peer, implement {@link Competitor} and add a
 * constant to {@link Peer}.
 */
package dev.sortie.benchmark.competitors;
