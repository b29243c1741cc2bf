package dev.sortie.engine.storage;

import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** The kinds of data file, each named {@code <uuid>.<kind>}. Other files in a data directory are left alone. */
public enum FileKind {
    RUN,
    /** Input that was read ahead to infer a key's type. */
    SPOOL,
    /** A job's manifest in format 1, until the catalog has imported it. */
    JOB,
    /** A copy of a run that is being received. */
    DRAFT;

    private static final Pattern NAME = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.[a-z]+");

    public String fileName(UUID id) {
        return id + "." + name().toLowerCase(Locale.ROOT);
    }

    /** The id in a file's name, if it is of this kind. */
    Optional<UUID> idOf(String fileName) {
        return Optional.of(fileName)
                .filter(NAME.asMatchPredicate())
                .map(name -> UUID.fromString(name.substring(0, name.indexOf('.'))))
                .filter(id -> fileName(id).equals(fileName));
    }
}
