package dev.sortie.benchmark.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Converts flat NDJSON to one array, indented like the output of {@code jq -s}. It works by text replacement, so no
 * value may contain a quote or end in a comma.
 */
final class JsonArrayWriter {
    private JsonArrayWriter() {}

    static void write(Path ndjson, OutputStream file) throws IOException {
        try (var reader = Files.newBufferedReader(ndjson);
                var writer = new BufferedWriter(new OutputStreamWriter(file, UTF_8))) {
            String before = "[";
            for (String record = reader.readLine(); record != null; record = reader.readLine()) {
                String members = record.substring(1, record.length() - 1)
                        .replace(",\"", ",\n    \"")
                        .replace("\":", "\": ");
                writer.append(before).append("\n  {\n    ").append(members).append("\n  }");
                before = ",";
            }
            writer.append("\n]\n");
        }
    }
}
