package dev.sortie.io.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.regex.Pattern;

/** A path in a named store, as a request writes it: {@code lake/raw/a.csv}. */
public record StorePath(String store, String path) {
    public static final Pattern STORE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9-]{0,62}");

    /** S3's limit on a key, less room for a store's prefix and the names of split files. */
    private static final int MAX_BYTES = 900;

    private static final Pattern FORBIDDEN = Pattern.compile("[\\\\\\p{Cc}]|//|(^|/)\\.{1,2}(/|$)|^/");

    /** Throws {@code INVALID_PARAMETER} unless {@code text} is a store's name and a path that stays within the store. */
    public static StorePath parse(String text) {
        int slash = text.indexOf('/');
        if (slash <= 0 || text.contains("://")) {
            throw refuse(text, "It must start with the name of a store and a slash. GET /v1/stores lists the stores.");
        }
        if (FORBIDDEN.matcher(text).find()) {
            throw refuse(text, "It may have no empty, . or .. segment, no backslash and no control character.");
        }
        if (text.getBytes(UTF_8).length > MAX_BYTES) {
            throw refuse(text, "It is longer than " + MAX_BYTES + " bytes.").pastLimit(MAX_BYTES);
        }
        return new StorePath(text.substring(0, slash), text.substring(slash + 1));
    }

    private static ProblemException refuse(String text, String rule) {
        return ErrorCode.INVALID_PARAMETER.because(Problem.quote(text) + " is not a path in a store. " + rule);
    }

    public static boolean namesDirectory(String path) {
        return path.isEmpty() || path.endsWith("/");
    }

    public boolean isDirectory() {
        return namesDirectory(path);
    }

    /** Whether both are the same place, or one lies within the other. */
    public boolean overlaps(StorePath other) {
        String own = toString() + (isDirectory() ? "" : "/");
        String others = other + (other.isDirectory() ? "" : "/");
        return own.startsWith(others) || others.startsWith(own);
    }

    @Override
    public String toString() {
        return store + "/" + path;
    }
}
