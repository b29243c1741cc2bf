package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdInputStream;
import dev.sortie.testing.Events.Event;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The files that a job's parameters should make of some {@link Events}, worked out with none of the product's code. */
public final class ExpectedOutput {
    private static final String MANIFEST = "_manifest.json";
    private static final Map<String, Integer> TIME_PREFIXES = Map.of("hour", 13, "day", 10, "month", 7, "year", 4);

    private final Map<String, List<String>> parameters;
    private final List<String> keys;
    private final List<Event> sorted = new ArrayList<>();

    public ExpectedOutput(Events events, String query) {
        parameters = parse(query);
        keys = List.of(get("by", "").split(","));
        Comparator<Event> order = keys.stream()
                .map(ExpectedOutput::orderBy)
                .reduce(Comparator::thenComparing)
                .orElseThrow();
        for (Event event : events.all().stream().sorted(order).toList()) {
            boolean repeats = parameters.containsKey("unique")
                    && keysOf(event).stream().allMatch(Objects::nonNull)
                    && !sorted.isEmpty()
                    && order.compare(sorted.getLast(), event) == 0;
            if (!repeats && sorted.size() < number("limit")) {
                sorted.add(event);
            }
        }
    }

    /** Splits a query whose values are not encoded. */
    public static Map<String, List<String>> parse(String query) {
        Map<String, List<String>> parameters = new TreeMap<>();
        Stream.of(query.split("&"))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> (pair.contains("=") ? pair : pair + "=").split("=", 2))
                .forEach(pair -> parameters
                        .computeIfAbsent(pair[0], _ -> new ArrayList<>())
                        .add(pair[1]));
        return parameters;
    }

    private String get(String name, String otherwise) {
        return parameters.getOrDefault(name, List.of(otherwise)).getFirst();
    }

    private long number(String name) {
        String text = get(name, String.valueOf(Long.MAX_VALUE));
        return Long.parseLong(text.replace("KB", "")) * (text.endsWith("KB") ? 1024 : 1);
    }

    private static String fieldOf(String key) {
        return key.split(":")[0];
    }

    private static Comparator<Event> orderBy(String key) {
        Comparator<String> values = switch (fieldOf(key)) {
            case "id", "n" -> Comparator.comparing(BigDecimal::new);
            case "ts" -> Comparator.comparing(time -> time.length() == 20 ? time.replace("Z", ".000Z") : time);
            default -> key.contains(":ignore-case") ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder();
        };
        Comparator<String> directed = key.contains(":desc") ? values.reversed() : values;
        String field = fieldOf(key);
        return Comparator.comparing(
                event -> event.get(field),
                key.contains(":nulls-first") ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed));
    }

    /** The result as one file. */
    public String text() {
        return Events.csv(sorted);
    }

    /** Fails unless {@code place} holds the right files and no other. Returns the checksum of each, as it is stored. */
    public Map<String, String> verify(Path place) throws IOException {
        Map<String, List<Event>> files = Files.isDirectory(place) ? split() : Map.of("", sorted);
        Map<String, String> checksums = new TreeMap<>();
        for (String name : filesIn(place)) {
            CRC32C checksum = new CRC32C();
            checksum.update(Files.readAllBytes(place.resolve(name)));
            checksums.put(name, "%08x".formatted(checksum.getValue()));
        }
        assertThat(checksums.keySet().stream().filter(name -> !name.equals(MANIFEST)))
                .as("the files of %s", parameters)
                .containsExactlyInAnyOrderElementsOf(files.keySet());
        for (String name : files.keySet()) {
            assertThat(read(place.resolve(name)).equals(Events.csv(files.get(name))))
                    .as("%s of %s is whole and right", name, parameters)
                    .isTrue();
        }
        if (Files.isDirectory(place)) {
            verifyManifest(place, files, checksums);
        }
        return checksums;
    }

    private void verifyManifest(Path place, Map<String, List<Event>> files, Map<String, String> checksums)
            throws IOException {
        List<Map<String, Object>> entries = new ArrayList<>();
        files.forEach((name, events) -> {
            Map<String, Object> entry =
                    new HashMap<>(Map.of("path", name, "records", events.size(), "crc32c", checksums.get(name)));
            entry.put("bytes", (int) place.resolve(name).toFile().length());
            if (!events.isEmpty()) {
                entry.putAll(Map.of("first", keysOf(events.getFirst()), "last", keysOf(events.getLast())));
            }
            entries.add(entry);
        });
        JsonNode manifest = JsonMapper.shared().readTree(Files.readString(place.resolve(MANIFEST)));
        assertThat(manifest.get("files"))
                .as("the manifest of %s", parameters)
                .containsExactlyElementsOf(JsonMapper.shared().<JsonNode>valueToTree(entries));
        assertThat(manifest.get("records").asInt()).isEqualTo(sorted.size());
        assertThat(manifest.get("order").asString()).startsWith(fieldOf(keys.getFirst()) + ":");
    }

    private List<String> keysOf(Event event) {
        return keys.stream().map(key -> event.get(fieldOf(key))).toList();
    }

    private String read(Path file) throws IOException {
        try (InputStream stored = Files.newInputStream(file);
                InputStream plain = switch (get("compress", "")) {
                    case "gzip" -> new GZIPInputStream(stored);
                    case "zstd" -> new ZstdInputStream(stored);
                    default -> stored;
                }) {
            return new String(plain.readAllBytes(), UTF_8);
        }
    }

    /** Fills each file as far as it may be filled. */
    private Map<String, List<Event>> split() {
        String extension = Map.of("gzip", ".csv.gz", "zstd", ".csv.zst").getOrDefault(get("compress", ""), ".csv");
        long maxRecords = number("split-records");
        long maxBytes = number("split-size");
        Comparator<Event> firstKey = orderBy(keys.getFirst());
        boolean byValue = !get("split-by", ":").contains(":");
        Map<String, List<Event>> files = new LinkedHashMap<>();
        List<Event> file = null;
        String directory = "";
        long bytes = 0;
        for (Event event : sorted) {
            boolean newDirectory = file == null
                    || (byValue ? firstKey.compare(file.getLast(), event) != 0 : !directory.equals(directoryOf(event)));
            directory = newDirectory ? directoryOf(event) : directory;
            int size = event.line().getBytes(UTF_8).length;
            if (newDirectory || file.size() == maxRecords || bytes + size > maxBytes) {
                file = new ArrayList<>();
                files.put(directory + "part-%05d".formatted(files.size()) + extension, file);
                bytes = Events.HEADER.length();
            }
            file.add(event);
            bytes += size;
        }
        return files.isEmpty() ? Map.of("part-00000" + extension, List.of()) : files;
    }

    private String directoryOf(Event event) {
        if (!parameters.containsKey("split-by")) {
            return "";
        }
        String[] splitBy = get("split-by", "").split(":");
        String value = event.get(splitBy[0]);
        if (value == null) {
            return splitBy[0] + "=__HIVE_DEFAULT_PARTITION__/";
        }
        value = splitBy.length == 1 ? value : value.substring(0, TIME_PREFIXES.get(splitBy[1]));
        return splitBy[0] + "="
                + value.replace("%", "%25")
                        .replace("/", "%2F")
                        .replace("=", "%3D")
                        .replace("\"", "%22") + "/";
    }

    /** The files at or below {@code place}, hidden ones too, relative to it. */
    public static List<String> filesIn(Path place) throws IOException {
        return entries(place, Files::isRegularFile);
    }

    /** All that lies below {@code directory}, with empty directories. */
    public static List<String> everythingIn(Path directory) throws IOException {
        return entries(directory, entry -> !entry.equals(directory));
    }

    private static List<String> entries(Path place, Predicate<Path> wanted) throws IOException {
        try (Stream<Path> entries = Files.exists(place) ? Files.walk(place) : Stream.empty()) {
            return entries.filter(wanted)
                    .map(entry -> place.relativize(entry).toString())
                    .sorted()
                    .toList();
        }
    }
}
