package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Compares fetching the last 100 records of a job with downloading its whole result. Times are curl's
 * {@code time_total}, which excludes starting curl.
 */
final class LastPageMeasurement {
    private static final int RECORDS = 100;

    private LastPageMeasurement() {}

    static String measure(ServerProcess server, Path input, Path output, FigureSink figures)
            throws IOException, InterruptedException {
        String job = server.address() + "/v1/jobs/tail";
        long records =
                Long.parseLong(Commands.curl("-T", input, job).replaceAll("(?s).*\"inputRecords\":(\\d+).*", "$1"));
        double tail = download(job + "/result?offset=" + (records - RECORDS) + "&limit=" + RECORDS, output);
        String last = Files.readString(output);
        Files.delete(output);
        double whole = download(job + "/result", output);
        Commands.curl("-X", "DELETE", job);
        if (!last.equals(Commands.run(new ProcessBuilder("tail", "-n", String.valueOf(RECORDS), output.toString())))) {
            throw new IllegalStateException("The last page is not the end of the whole result");
        }
        figures.add("job", "last_page_seconds", tail);
        figures.add("job", "whole_seconds", whole);
        figures.add("job", "whole_over_last_page", whole / tail);
        return String.format(
                Locale.ROOT,
                "The last %d records of a job: %.3f s, which is 1/%.0f of the whole download's %.2f s.",
                RECORDS,
                tail,
                whole / tail,
                whole);
    }

    /** Returns the seconds that it took. */
    static double download(String url, Path output) throws IOException, InterruptedException {
        return Double.parseDouble(Commands.curl("-o", output, "-w", "%{time_total}", url));
    }
}
