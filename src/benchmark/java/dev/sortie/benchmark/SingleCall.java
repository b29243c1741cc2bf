package dev.sortie.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Sortie's {@code /v1/sort} through curl, upload and download included. The requests name no format and no types, so
 * inferring them is timed too.
 */
record SingleCall(Servers servers) implements Contender {
    @Override
    public String name() {
        return "Sortie";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    @Override
    public Optional<Sort> prepare(Task task) throws IOException, InterruptedException {
        String url = servers.with(task.memoryMebibytes()).address() + "/v1/sort" + query(task);
        return Optional.of((input, output) -> Commands.curl("-T", input, "-o", output, url));
    }

    static String query(Task task) {
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        if (!task.keys().isEmpty()) {
            query.add(task.keys().stream()
                    .map(key -> key.field() + (key.descending() ? ":desc" : ""))
                    .collect(joining(",", "by=", "")));
        }
        task.limit().ifPresent(limit -> query.add("limit=" + limit));
        return query.toString();
    }
}
