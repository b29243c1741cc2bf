package dev.sortie.io.store;

/** A file that is being written, and that no reader sees yet. {@code name} is as given to {@link Destination#create}. */
public record Draft(String name, String id) {}
