package dev.sortie.benchmark;

import java.util.List;
import java.util.Locale;

/** Draws the headline workloads as SVG, with a bar of seconds for each contender. */
final class Chart {
    private static final int WIDTH = 760;
    private static final int BARS_START = 150;
    private static final int LONGEST_BAR = 540;
    private static final int LINE = 18;

    private final StringBuilder shapes = new StringBuilder();
    private final double pixelsASecond;
    private int y;

    private Chart(double longestSeconds) {
        this.pixelsASecond = LONGEST_BAR / longestSeconds;
    }

    static String of(List<Result> results) {
        var chart = new Chart(results.stream()
                .flatMapToDouble(result -> result.seconds().keySet().stream()
                        .mapToDouble(contender -> result.median(contender).orElseThrow()))
                .max()
                .orElse(1));
        results.forEach(chart::draw);
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """.formatted(WIDTH, chart.y + LINE, chart.shapes);
    }

    private void draw(Result result) {
        y += LINE * 3 / 2;
        add("<text x='10' y='%d' font-weight='bold'>%s</text>", y, result.workload().title);
        for (Contender contender : result.seconds().keySet()) {
            double seconds = result.median(contender).orElseThrow();
            double length = seconds * pixelsASecond;
            String colour = contender.isSortie() ? "#1f6feb" : "#aab2bb";
            y += LINE;
            add("<text x='20' y='%d'>%s</text>", y, contender.name());
            add("<rect x='%d' y='%d' width='%.1f' height='14' fill='%s'/>", BARS_START, y - 12, length, colour);
            add("<text x='%.1f' y='%d'>%.3g s</text>", BARS_START + length + 6, y, seconds);
        }
    }

    private void add(String shape, Object... values) {
        shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
    }
}
