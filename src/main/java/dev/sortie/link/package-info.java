/**
 * What replicas have between them, from Hazelcast: who is there ({@link dev.sortie.link.Node}), calls ({@link
 * dev.sortie.link.Call}) and streams of bytes that Jet carries ({@link dev.sortie.link.Pipe}).
 */
@NullMarked
package dev.sortie.link;

import org.jspecify.annotations.NullMarked;
