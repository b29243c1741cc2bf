package dev.sortie.benchmark.measurements;

import dev.sortie.benchmark.competitors.SortieSingleCall;
import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.processes.ServerProcess;
import dev.sortie.benchmark.verification.ReferenceOrder;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A request of 100 records that is sent repeatedly over one connection. Every response is verified. */
final class SmallRequest implements AutoCloseable {
    static final int RECORDS = 100;

    private static final Duration TURN = Duration.ofMillis(250);
    private static final int TURNS_PER_WARM_UP = 40;
    private static final int TIMED_TURNS = 8;

    /** The direct executor avoids a hand-off between threads, which would add to the measured latency. */
    private final HttpClient client = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();

    private final HttpRequest request;
    private final String expected;

    private SmallRequest(URI url, Dataset dataset, List<String> sent, List<String> expected) {
        this.request = HttpRequest.newBuilder(url)
                .version(HttpClient.Version.HTTP_1_1)
                .PUT(HttpRequest.BodyPublishers.ofString(file(dataset, sent)))
                .build();
        this.expected = file(dataset, expected);
    }

    static SmallRequest sort(ServerProcess server, SortTask task, long seed) {
        List<String> records = records(task.dataset(), seed);
        var order = new ReferenceOrder(task, true);
        return new SmallRequest(
                server.address().resolve("/v1/sort" + SortieSingleCall.query(SortieSingleCall.sortParameters(task))),
                task.dataset(),
                records,
                records.stream()
                        .map(order::parse)
                        .sorted(order)
                        .map(ReferenceOrder.ParsedRecord::record)
                        .toList());
    }

    static SmallRequest echo(ServerProcess server, SortTask task, long seed) {
        List<String> records = records(task.dataset(), seed);
        return new SmallRequest(server.address().resolve("/echo"), task.dataset(), records, records);
    }

    private static List<String> records(Dataset dataset, long seed) {
        var random = new SplittableRandom(seed);
        return IntStream.range(0, RECORDS)
                .mapToObj(position -> dataset.record(position, random))
                .toList();
    }

    private static String file(Dataset dataset, List<String> records) {
        return dataset.headerText() + String.join(dataset.format().lineEnd, records) + dataset.format().lineEnd;
    }

    static double percentile(List<Double> times, int percent) {
        return times.stream().sorted().toList().get(Math.ceilDiv(times.size() * percent, 100) - 1);
    }

    /** The median latencies of two requests, in milliseconds. */
    record Medians(double own, double other) {
        double ratio() {
            return own / other;
        }
    }

    /** Times this request and {@code other} in alternating turns, so that noise affects both. */
    Medians alternateWith(SmallRequest other, int warmUps) throws IOException, InterruptedException {
        for (int turn = 0; turn < TURNS_PER_WARM_UP * warmUps; turn++) {
            repeat(TURN);
            other.repeat(TURN);
        }
        var own = new ArrayList<Double>();
        var others = new ArrayList<Double>();
        for (int turn = 0; turn < TIMED_TURNS; turn++) {
            own.addAll(repeat(TURN));
            others.addAll(other.repeat(TURN));
        }
        return new Medians(percentile(own, 50), percentile(others, 50));
    }

    /** Sends the request back to back for {@code span}, and returns each latency in milliseconds. */
    List<Double> repeat(Duration span) throws IOException, InterruptedException {
        var times = new ArrayList<Double>();
        long start = System.nanoTime();
        do {
            times.add(milliseconds());
        } while (System.nanoTime() - start < span.toNanos());
        return times;
    }

    double milliseconds() throws IOException, InterruptedException {
        long start = System.nanoTime();
        String result =
                client.send(request, HttpResponse.BodyHandlers.ofString()).body();
        long end = System.nanoTime();
        if (!result.equals(expected)) {
            throw new IllegalStateException(request + " gave " + result);
        }
        return (end - start) / 1e6;
    }

    @Override
    public void close() {
        client.close();
    }
}
