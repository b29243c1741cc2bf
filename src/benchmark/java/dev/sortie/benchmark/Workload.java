package dev.sortie.benchmark;

import static dev.sortie.benchmark.Key.Type.DATE;
import static dev.sortie.benchmark.Key.Type.MONEY;
import static dev.sortie.benchmark.Key.Type.TEXT;
import static dev.sortie.benchmark.Key.Type.TIME;
import static dev.sortie.benchmark.Key.ascending;
import static dev.sortie.benchmark.Key.descending;
import static dev.sortie.benchmark.Task.sort;

/** The rows of the benchmark. A new one takes only a line here: contenders and referee all work from its task. */
enum Workload {
    LINES("100-byte lines", sort(new RandomLines())),
    URLS("URLs with long common prefixes", sort(new Urls())),
    NDJSON("NDJSON by timestamp", sort(new Events(), ascending("ts", TIME))),
    NDJSON_TWO_KEYS(
            "NDJSON by country, amount descending",
            sort(new Events(), ascending("user.country", TEXT), descending("amount", MONEY))),
    CSV("CSV by date, price descending", sort(new Sales(), ascending("date", DATE), descending("price", MONEY))),
    LINES_256MB("100-byte lines, 256 MB of memory", LINES.task.withinMebibytes(256)),
    NDJSON_256MB("NDJSON by timestamp, 256 MB of memory", NDJSON.task.withinMebibytes(256)),
    NDJSON_LIMIT("NDJSON by timestamp, first 100", NDJSON.task.first(100));

    final String title;
    final Task task;

    Workload(String title, Task task) {
        this.title = title;
        this.task = task;
    }

    /** Whether it counts towards the mean, as whole sorts with free use of memory do. */
    boolean isHeadline() {
        return task.memoryMebibytes().isEmpty() && task.limit().isEmpty();
    }
}
