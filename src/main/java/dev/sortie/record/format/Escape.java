package dev.sortie.record.format;

/** How a quote is written inside a quoted cell. */
public enum Escape {
    /** As two quotes, which is RFC 4180. */
    DOUBLE,
    /** After a backslash, as Spark and MySQL write it. Two quotes are read too. */
    BACKSLASH
}
