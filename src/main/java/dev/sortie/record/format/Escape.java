package dev.sortie.record.format;

/** How a quote is written inside a quoted cell. */
public enum Escape {
    /** As two quotes, following RFC 4180. */
    DOUBLE,
    /** As a backslash and a quote, which Spark and MySQL write. Two quotes are accepted too. */
    BACKSLASH
}
