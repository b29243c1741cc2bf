package dev.sortie.cluster.peer;

/**
 * Something that one replica can ask of another.
 *
 * @param path with the version of the messages, which must rise with any change that an older replica would misread
 */
public record Endpoint<Q, A>(String path, Class<Q> request, Class<A> answer) {}
