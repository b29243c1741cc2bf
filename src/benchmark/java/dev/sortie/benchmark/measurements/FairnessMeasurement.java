package dev.sortie.benchmark.measurements;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.Options;
import dev.sortie.benchmark.data.RandomLines;
import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.processes.LocalCluster;
import dev.sortie.benchmark.processes.ServerPool;
import dev.sortie.benchmark.processes.VolumeStore;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import tools.jackson.databind.json.JsonMapper;

/** Times one caller's requests of 4 MB while another takes all it can, as multiples of their times on an idle service. */
final class FairnessMeasurement {
    private static final String HOG = "the-key-of-the-hog";
    private static final String RIVAL = "the-key-of-the-rival";
    private static final int SLOW_CLIENTS = 200;
    private static final int QUEUED_JOBS = 1000;
    private static final Duration SETTLE = Duration.ofSeconds(4);
    private static final Duration CONTEST = Duration.ofSeconds(15);
    private static final int CONTEST_CLIENTS = 16;

    private final Options options;
    private final Tenant hog;
    private final Tenant rival;
    private final VolumeStore store;
    private final Path directory;
    private final byte[] small = lines(40_000);
    private final byte[] large = lines(400_000);
    private final byte[] sorted = new String(small, UTF_8)
            .lines()
            .sorted()
            .collect(Collectors.joining("\n", "", "\n"))
            .getBytes(UTF_8);

    private FairnessMeasurement(Options options, Tenant hog, Tenant rival, VolumeStore store, Path directory)
            throws IOException {
        this.options = options;
        this.hog = hog;
        this.rival = rival;
        this.store = store;
        this.directory = Files.createDirectories(directory);
        Files.write(directory.resolve("small"), small);
        Files.write(directory.resolve("large"), large);
    }

    static String measure(Options options, ServerPool servers, Path output, FigureSink figures) throws Exception {
        var times = new FigureTable(figures, "sort_ms", "download_ms", "job_ms", "store_job_ms", "most_over_idle");
        var shares = new FigureTable(figures, "first_requests", "second_requests", "larger_over_smaller");
        for (int size : List.of(1, 3)) {
            try (var cluster = start(servers, size);
                    var hog = new Tenant(HOG, cluster);
                    var rival = new Tenant(RIVAL, cluster)) {
                new FairnessMeasurement(options, hog, rival, servers.store(), output.resolve("of-" + size))
                        .run("replicas=" + size, times, shares);
            }
        }
        PathUtils.deleteDirectory(output);
        return times + "\n" + shares;
    }

    private static LocalCluster start(ServerPool servers, int size) throws Exception {
        return LocalCluster.onSharedCores(
                servers,
                size,
                "--sortie.memory=256MB",
                "--sortie.disk-quota=512MB",
                "--sortie.api-keys.hog=" + HOG,
                "--sortie.api-keys.rival=" + RIVAL,
                "--sortie.api-keys.benchmark=" + LocalCluster.KEY,
                "--sortie.stores.volume.readers=*",
                "--sortie.stores.volume.writers=*");
    }

    private byte[] lines(int count) {
        var random = new SplittableRandom(count);
        var dataset = new RandomLines(100);
        return IntStream.range(0, count)
                .mapToObj(line -> dataset.record(line, random) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    /** The idle service is timed late, when the JIT has done the most for it. */
    private void run(String subject, FigureTable times, FigureTable shares) throws Exception {
        rival.call("PUT", "/v1/jobs/stored", small);
        hog.call("PUT", "/v1/jobs/stored", large);
        timeRival(options.warmUps());
        Map<String, double[]> millis = new LinkedHashMap<>();
        try (var clients = new SlowClients(HOG)) {
            for (int client = 0; client < SLOW_CLIENTS; client++) {
                clients.upload(
                        hog.url(client % 2 == 0 ? "/v1/sort" : "/v1/jobs/slow-" + client),
                        small,
                        client % 4 < 2 ? 0 : 2 << 20);
            }
            millis.put("slow-uploads", timeSettled());
        }
        try (var clients = new SlowClients(HOG)) {
            for (int client = 0; client < SLOW_CLIENTS; client++) {
                clients.download(hog.url("/v1/jobs/stored/result"));
            }
            millis.put("stalled-downloads", timeSettled());
        }
        Thread.sleep(SETTLE);
        List<String> fillers = fillDisk();
        millis.put("full-disk", timeRival(options.rounds()));
        for (String job : fillers) {
            hog.call("DELETE", job);
        }
        List<Integer> done = contest();
        shares.addRow(subject, done.getFirst(), done.getLast(), (double) Collections.max(done) / Collections.min(done));
        double[] idle = timeRival(options.rounds());
        millis.put("idle", idle);
        for (int job = 0; job < QUEUED_JOBS; job++) {
            hog.call("PUT", "/v1/jobs/queued-" + job + "?limit=100000&" + fileToFile("large"));
        }
        millis.put("queued-jobs", timeRival(options.rounds()));
        if (JsonMapper.shared()
                        .readTree(hog.call("GET", "/v1/usage"))
                        .path("queuedJobs")
                        .asInt()
                == 0) {
            throw new IOException("The queue was empty before the last round");
        }
        millis.forEach((load, each) -> times.addRow(
                subject + " " + load,
                each[0],
                each[1],
                each[2],
                each[3],
                IntStream.range(0, idle.length)
                        .mapToDouble(call -> each[call] / idle[call])
                        .max()
                        .orElseThrow()));
    }

    private List<String> fillDisk() throws Exception {
        var jobs = new ArrayList<String>();
        for (byte[] body : List.of(large, small)) {
            HttpResponse<byte[]> answer;
            while ((answer = hog.send("POST", "/v1/jobs", body)).statusCode() == 201) {
                jobs.add(answer.headers().firstValue("Location").orElseThrow());
            }
            if (answer.statusCode() != 507) {
                throw new IOException("The disk is not full: " + answer);
            }
        }
        return jobs;
    }

    /** How many sorts each of two callers with equally many clients gets done. */
    private List<Integer> contest() throws Exception {
        long end = System.nanoTime() + CONTEST.toNanos();
        var clients = new ArrayList<Callable<Tenant>>();
        Map<Tenant, AtomicInteger> done = Map.of(hog, new AtomicInteger(), rival, new AtomicInteger());
        for (int client = 0; client < 2 * CONTEST_CLIENTS; client++) {
            Tenant caller = client < CONTEST_CLIENTS ? hog : rival;
            clients.add(() -> {
                for (; System.nanoTime() < end; done.get(caller).incrementAndGet()) {
                    verify(caller.call("PUT", "/v1/sort", small));
                }
                return caller;
            });
        }
        Commands.runConcurrently(clients);
        return List.of(done.get(hog).get(), done.get(rival).get());
    }

    private double[] timeSettled() throws Exception {
        Thread.sleep(SETTLE);
        return timeRival(options.rounds());
    }

    /** The median milliseconds of a sort, a download, an uploaded job and a job from file to file. */
    private double[] timeRival(int count) throws Exception {
        var rounds = new ArrayList<long[]>();
        while (rounds.size() < count) {
            Path output = directory.resolve(UUID.randomUUID().toString());
            long start = System.nanoTime();
            byte[] result = rival.call("PUT", "/v1/sort", small);
            long afterSort = System.nanoTime();
            byte[] download = rival.call("GET", "/v1/jobs/stored/result");
            long afterDownload = System.nanoTime();
            rival.call("PUT", "/v1/jobs/uploaded", small);
            long afterJob = System.nanoTime();
            rival.call("PUT", "/v1/jobs/in-store?" + store.fileToFile(directory.resolve("small"), output));
            rival.call("GET", "/v1/jobs/in-store?wait=1m");
            rounds.add(new long[] {start, afterSort, afterDownload, afterJob, System.nanoTime()});
            Stream.of(result, download, rival.call("GET", "/v1/jobs/uploaded/result"), Files.readAllBytes(output))
                    .forEach(this::verify);
            rival.call("DELETE", "/v1/jobs/uploaded");
            rival.call("DELETE", "/v1/jobs/in-store");
            Files.delete(output);
        }
        return IntStream.range(0, 4)
                .mapToDouble(call -> Median.of(rounds, round -> (round[call + 1] - round[call]) / 1e6)
                        .orElse(0))
                .toArray();
    }

    private String fileToFile(String input) {
        return store.fileToFile(
                directory.resolve(input), directory.resolve(UUID.randomUUID().toString()));
    }

    private void verify(byte[] result) {
        if (!Arrays.equals(result, sorted)) {
            throw new IllegalStateException("A result is wrong");
        }
    }
}
