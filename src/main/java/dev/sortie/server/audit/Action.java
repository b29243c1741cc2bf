package dev.sortie.server.audit;

import java.util.Locale;

/** What a request asks for, as the audit log names it. */
public enum Action {
    SORT,
    PREVIEW,
    SUBMIT,
    UPLOAD_PART,
    DOWNLOAD,
    PASS,
    SET_TTL,
    DELETE,
    STATUS,
    LIST_JOBS,
    LIST_STORES,
    LIST_DIRECTORY,
    USAGE,
    CLUSTER,
    REMOVE_REPLICA,
    /** Anything that is not a call under {@code /v1}. */
    OTHER;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Whether a call is audited even if it is not refused. */
    boolean concernsData() {
        return this != USAGE && this != CLUSTER && this != OTHER;
    }

    /** Whether clients repeat the call to watch for a change. */
    public boolean isPoll() {
        return this == STATUS || this == LIST_JOBS || this == USAGE || this == CLUSTER;
    }

    @Override
    public String toString() {
        return label;
    }
}
