package dev.sortie.cli;

import dev.sortie.io.store.StorePath;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code s3://bucket/key}. An empty key is the whole bucket. */
record S3Address(String bucket, String key) {
    /** Also true of other schemes, so that {@code -o gs://a/} does not make a local directory {@code gs:}. */
    static boolean isUrl(String argument) {
        int end = argument.indexOf("://");
        return end > 0 && argument.indexOf('/') > end;
    }

    static S3Address parse(String url) {
        Matcher parts =
                Pattern.compile("(?is)s3://([a-z0-9][a-z0-9._-]*)(?:/(.*))?").matcher(url);
        if (!parts.matches()) {
            // The message does not quote the URL, which may hold a password.
            throw CommandException.usage(
                    "The only kind of URL that is read or written is s3://BUCKET/KEY, with no * in the bucket.");
        }
        return new S3Address(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""));
    }

    boolean isDirectory() {
        return StorePath.namesDirectory(key);
    }
}
