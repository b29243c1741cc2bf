package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Operation.Key;
import dev.sortie.testing.Rows.Row;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Compares lookups with a filter over all records of a result. */
public final class Lookups {
    private Lookups() {}

    /** Looks up some leading keys, and bounds of the next, which may lie beyond all values. */
    public static void checkRandom(Client client, StoreJob job, Operation operation, List<Row> all, Random random) {
        List<String> query = new ArrayList<>();
        Stream<Row> selected = all.stream();
        int exact = random.nextInt(operation.by().size() + 1);
        for (Key key :
                operation.by().subList(0, Math.min(exact + 1, operation.by().size()))) {
            List<String> names = query.size() < exact
                    ? List.of("key")
                    : List.of(List.of("from"), List.of("to"), List.of("from", "to"))
                            .get(random.nextInt(3));
            for (String name : names) {
                boolean hasNull = !operation.rows().json() || key.column() == Column.NUMBER;
                int rank = hasNull && random.nextInt(8) == 0
                        ? Rows.NULL
                        : random.nextInt(operation.rows().ranks() + 2);
                String value = rank == Rows.NULL ? "" : key.column().spell(rank, random.nextBoolean());
                query.add(name + "=" + URLEncoder.encode(value, UTF_8));
                selected = selected.filter(row -> {
                    int order = Integer.compare(key.place(row.rank(key.column())), key.place(rank));
                    return name.equals("key") ? order == 0 : name.equals("from") == order >= 0;
                });
            }
        }
        if (random.nextInt(3) == 0) {
            int offset = random.nextInt(5);
            int limit = random.nextInt(50);
            query.add("offset=" + offset + "&limit=" + limit);
            selected = selected.skip(offset).limit(limit);
        }
        String actual = client.get(job.path() + "/result?" + String.join("&", query))
                .expect(200)
                .text();
        assertThat(actual.equals(operation.rows().text(selected.toList())))
                .as("%s finds its records in %s", query, operation.query())
                .isTrue();
    }
}
