package dev.sortie.server.config;

import java.util.Set;

/** The names of the service's callers, for settings that refer to them. There are none if it has no API keys. */
public record Callers(Set<String> names) {}
