package dev.sortie.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** A seeded table with many equal keys, nulls, values that need escaping, and cells that hold what looks like a row. */
public record Events(List<Event> all) {
    public static final String HEADER = "id,n,tag,ts,note\n";

    private static final List<String> TAGS =
            List.of("DE", "de", "De", "a/b", "x=y", "50%", "a b", "é", "q\"r", "a,b", "..", "");

    /** One row. An empty cell is null. */
    public record Event(Map<String, String> cells, String line) {
        public String get(String field) {
            return cells.get(field).isEmpty() ? null : cells.get(field);
        }
    }

    /** With {@code multiline}, some notes span lines, so that some cuts are guessed wrongly. */
    public static Events random(int count, long seed, boolean multiline) {
        Random random = new Random(seed);
        List<Event> all = new ArrayList<>();
        for (int id = 0; id < count; id++) {
            Map<String, String> cells = new LinkedHashMap<>();
            cells.put("id", String.valueOf(id));
            String number = (random.nextInt(9) - 2) + List.of("", ".0", ".00").get(random.nextInt(3));
            cells.put("n", random.nextInt(20) == 0 ? "" : number);
            cells.put("tag", TAGS.get(random.nextInt(TAGS.size())));
            cells.put("ts", random.nextInt(20) == 0 ? "" : time(random).toString());
            boolean spansLines = multiline && random.nextInt(4) == 0;
            cells.put("note", spansLines ? "see\n1,2,DE,,x\n3,4,DE,,y" : "n".repeat(1 + random.nextInt(120)));
            all.add(new Event(
                    cells, cells.values().stream().map(Events::quoted).collect(Collectors.joining(",", "", "\n"))));
        }
        return new Events(all);
    }

    /** Within an hour or so of a midnight, and often on the very edge of a unit. */
    private static Instant time(Random random) {
        String day =
                List.of("1970-01-01", "2031-01-01", "2031-03-01", "2031-03-08").get(random.nextInt(4));
        long millis = random.nextBoolean() ? random.nextInt(3) - 1 : random.nextInt(8_000_000) - 4_000_000;
        return Instant.parse(day + "T00:00:00Z").plusMillis(millis);
    }

    private static String quoted(String cell) {
        return cell.chars().anyMatch(c -> ",\"\n".indexOf(c) >= 0) ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }

    public static String csv(List<Event> events) {
        return events.stream().map(Event::line).collect(Collectors.joining("", HEADER, ""));
    }

    /** Writes the rows as {@code 0.csv}, {@code 1.csv} and so on. */
    public void writeTo(Path directory, int files) throws IOException {
        Files.createDirectories(directory);
        for (int file = 0; file < files; file++) {
            List<Event> share = all.subList(all.size() * file / files, all.size() * (file + 1) / files);
            Files.writeString(directory.resolve(file + ".csv"), csv(share));
        }
    }
}
