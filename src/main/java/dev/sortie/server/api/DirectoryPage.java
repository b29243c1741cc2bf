package dev.sortie.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.Store;
import dev.sortie.job.request.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One page of a store's directory. {@code next} is the {@code after} of the next page, or null at the end. */
record DirectoryPage(List<Entry> entries, @Nullable String next) {
    private static final long MAX_SIZE = 1000;

    /** S3's limit on a whole key. */
    private static final int MAX_NAME_BYTES = 1024;

    /** Where a job on a volume keeps its drafts. */
    private static final Pattern STAGING = Pattern.compile("(^|/)\\.sortie-[^/]*/");

    /** A directory's name ends with a slash, and it has no size. */
    record Entry(
            String name,
            boolean directory,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long bytes) {}

    record Query(int limit, String after) {
        static Query parse(Parameters parameters) {
            String after = parameters.text("after").orElse("");
            if (!after.matches("([^/]+/?)?") || after.getBytes(UTF_8).length > MAX_NAME_BYTES) {
                throw Parameters.refuse("after", after, "a name in the directory, such as the next of an earlier page");
            }
            return new Query(
                    parameters.number("limit", 1, MAX_SIZE).orElse(MAX_SIZE).intValue(), after);
        }
    }

    static DirectoryPage of(Store store, String directory, Query query) {
        List<Entry> following = new ArrayList<>();
        String after = query.after().isEmpty() ? "" : directory + query.after();
        // One entry more than the page holds shows whether there is a next page.
        for (int wanted; (wanted = query.limit() + 1 - following.size()) > 0; ) {
            List<FileInfo> found = store.list(directory, after, wanted);
            found.stream()
                    .filter(file -> !STAGING.matcher(file.path()).find())
                    .forEach(file -> following.add(new Entry(
                            file.path().substring(directory.length()),
                            file.isDirectory(),
                            file.isDirectory() ? null : file.size())));
            if (found.size() < wanted) {
                return new DirectoryPage(following, null);
            }
            after = found.getLast().path();
        }
        following.removeLast();
        return new DirectoryPage(following, following.getLast().name());
    }
}
