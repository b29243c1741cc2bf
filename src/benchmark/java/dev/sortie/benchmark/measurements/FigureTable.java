package dev.sortie.benchmark.measurements;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A Markdown table with a row for each subject and a column for each metric, whose figures also go to a sink. */
final class FigureTable {
    private final FigureSink figures;
    private final List<String> metrics;
    private final StringJoiner text = new StringJoiner("\n");

    FigureTable(FigureSink figures, String... metrics) {
        this.figures = figures;
        this.metrics = List.of(metrics);
        text.add("| subject | " + String.join(" | ", metrics) + " |");
        text.add("| --- |" + " ---: |".repeat(metrics.length));
    }

    /** Columns beyond the {@code values} stay empty. */
    void addRow(String subject, double... values) {
        var row = new StringJoiner(" | ", "| ", " |").add(subject);
        for (int column = 0; column < values.length; column++) {
            figures.add(subject, metrics.get(column), values[column]);
            row.add(String.format(Locale.ROOT, values[column] < 1 ? "%.3f" : "%.2f", values[column]));
        }
        text.add(row.toString());
    }

    @Override
    public String toString() {
        return text + "\n";
    }
}
