package dev.sortie.benchmark.report;

import dev.sortie.benchmark.competitors.Competitor;
import dev.sortie.benchmark.measurements.WorkloadResult;
import java.util.List;
import java.util.Locale;

/** Draws an SVG bar chart of each competitor's median seconds, grouped by workload. */
public final class SvgChart {
    private static final int WIDTH = 760;
    private static final int BARS_START = 150;
    private static final int MAX_BAR_WIDTH = 540;
    private static final int LINE = 18;

    private final StringBuilder shapes = new StringBuilder();
    private final double pixelsPerSecond;
    private int y;

    private SvgChart(double longestSeconds) {
        this.pixelsPerSecond = MAX_BAR_WIDTH / longestSeconds;
    }

    public static String of(List<WorkloadResult> results) {
        var chart = new SvgChart(results.stream()
                .flatMapToDouble(result -> result.seconds().keySet().stream()
                        .mapToDouble(competitor -> result.median(competitor).orElseThrow()))
                .max()
                .orElse(1));
        results.forEach(chart::draw);
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """.formatted(WIDTH, chart.y + LINE, chart.shapes);
    }

    private void draw(WorkloadResult result) {
        y += LINE * 3 / 2;
        add("<text x='10' y='%d' font-weight='bold'>%s</text>", y, result.workload().title);
        for (Competitor competitor : result.seconds().keySet()) {
            double seconds = result.median(competitor).orElseThrow();
            double length = seconds * pixelsPerSecond;
            String colour = competitor.isSortie() ? "#1f6feb" : "#aab2bb";
            y += LINE;
            add("<text x='20' y='%d'>%s</text>", y, competitor.name());
            add("<rect x='%d' y='%d' width='%.1f' height='14' fill='%s'/>", BARS_START, y - 12, length, colour);
            add("<text x='%.1f' y='%d'>%.3g s</text>", BARS_START + length + 6, y, seconds);
        }
    }

    private void add(String shape, Object... values) {
        shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
    }
}
