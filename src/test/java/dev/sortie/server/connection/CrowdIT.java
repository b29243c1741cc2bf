package dev.sortie.server.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sortie.testing.Lines;
import dev.sortie.testing.RawConnection;
import dev.sortie.testing.Response;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Many clients at once, some of which stall or vanish, on a service with 256 MB of memory. */
@EnabledOnOs(OS.LINUX)
@Timeout(180)
@Tag("slow")
class CrowdIT {
    private static final String SORT = "PUT /v1/sort HTTP/1.1";
    private static final String NEVER_REACHED = "Content-Length: 1000000000";
    private static final Sample TINY = Sample.of(100);
    private static final Sample SMALL = Sample.of(2500);
    private static final Sample MEDIUM = Sample.of(20_000);
    private static final Sample LARGE = Sample.of(300_000);

    /** Tomcat keeps ten request threads, and the JVM starts some of its own as they are needed. */
    private static final int SPARE_THREADS = 10;

    private static Service service;

    private final Queue<RawConnection> stalled = new ConcurrentLinkedQueue<>();

    private record Sample(String text, byte[] input, byte[] sorted) {
        static Sample of(int lines) {
            String text = Lines.random(lines);
            return new Sample(text, text.getBytes(UTF_8), Lines.sorted(text).getBytes(UTF_8));
        }
    }

    private interface Visit {
        void make() throws Exception;
    }

    @BeforeAll
    static void start() throws IOException {
        // Without a short keep-alive, the connections that the HTTP client pools would count as leaked descriptors.
        service = Service.start(
                List.of("-Xmx384m"),
                "--sortie.memory=256MB",
                "--sortie.threads=2",
                "--sortie.longest-wait=1s",
                "--server.tomcat.max-keep-alive-requests=1");
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @AfterEach
    void hangUp() throws IOException {
        while (!stalled.isEmpty()) {
            stalled.remove().close();
        }
        service.awaitEmpty();
    }

    @Test
    void everyWellBehavedClientGetsItsResultAndTheServiceReturnsToIdle() throws Exception {
        sortAsJob(TINY);
        await().atMost(Duration.ofSeconds(20)).until(() -> status("Threads") < 100);
        long threads = status("Threads");
        long descriptors = descriptors();

        List<Callable<Object>> clients = new ArrayList<>();
        add(clients, 70, () -> sort(TINY));
        add(clients, 40, () -> sort(SMALL));
        add(clients, 25, () -> sort(MEDIUM));
        add(clients, 8, () -> sort(LARGE));
        add(clients, 10, () -> sortAsJob(SMALL));
        add(clients, 2, () -> sortAsJob(LARGE));
        add(clients, 20, () -> stalled.add(send(TINY, "Content-Length: 20000")));
        add(clients, 3, () -> stalled.add(send(LARGE, NEVER_REACHED)));
        add(clients, 2, () -> stalled.add(send(LARGE, "Content-Length: " + LARGE.input.length)));
        add(clients, 10, () -> send(MEDIUM, NEVER_REACHED).close());
        add(
                clients,
                10,
                () -> send(MEDIUM, "Content-Length: " + MEDIUM.input.length).close());
        Collections.shuffle(clients, new Random(1));
        assertThat(clients).hasSize(200);
        try (ExecutorService crowd = Executors.newCachedThreadPool()) {
            for (Future<Object> client : crowd.invokeAll(clients)) {
                client.get();
            }
        }

        hangUp();
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            assertThat(status("Threads")).as("threads").isLessThanOrEqualTo(threads + SPARE_THREADS);
            assertThat(descriptors()).as("descriptors").isLessThanOrEqualTo(descriptors);
        });
        long peak = status("VmHWM") * 1024;
        System.out.printf("Peak resident memory: %d MB%n", peak / 1_000_000);
        assertThat(peak).as("peak resident bytes").isLessThan(700_000_000);
        assertThat(service.log()).doesNotContain("ERROR");
    }

    @Test
    void aRequestThatWaitsTooLongIsToldToComeBack() throws Exception {
        // Each request holds a minimum reservation, and only some twenty fit even when idle. The rest are rejected.
        for (int count = 0; count < 40; count++) {
            stalled.add(send(TINY, NEVER_REACHED));
        }
        await().until(() -> service.gauge("memoryUsed") > 145 << 20);
        Response refusal = put("/v1/sort", MEDIUM).expect(429);
        assertThat(Integer.parseInt(refusal.header("Retry-After"))).isPositive();
        check(put("/v1/sort", TINY), TINY);
        hangUp();
        check(put("/v1/sort", MEDIUM), MEDIUM);
    }

    @Test
    void moreStalledClientsThanTomcatsUsualThreadsKeepNobodyOut() throws Exception {
        for (int count = 0; count < 250; count++) {
            stalled.add(new RawConnection(service, SORT, "Content-Length: 10").send("a\n"));
        }
        await().atMost(Duration.ofSeconds(20)).until(() -> service.gauge("memoryUsed") >= 250 * (16 << 10));
        check(put("/v1/sort", SMALL), SMALL);
    }

    private static void add(List<Callable<Object>> clients, int count, Visit visit) {
        clients.addAll(Collections.nCopies(count, () -> {
            visit.make();
            return visit;
        }));
    }

    /** Sends a body and reads nothing. The service may refuse it part of the way through. */
    private static RawConnection send(Sample sample, String length) throws IOException {
        RawConnection wire = new RawConnection(service, SORT, length);
        try {
            return wire.send(sample.text);
        } catch (IOException refused) {
            return wire;
        }
    }

    private static void sort(Sample sample) throws InterruptedException {
        check(patiently(() -> put("/v1/sort", sample)), sample);
    }

    private static void sortAsJob(Sample sample) throws InterruptedException {
        String job = patiently(
                        () -> service.client().send("POST", "/v1/jobs", BodyPublishers.ofByteArray(sample.input)))
                .expect(201)
                .header("Location");
        check(patiently(() -> service.client().get(job + "/result")), sample);
        service.client().delete(job).expect(204);
    }

    private static Response put(String target, Sample sample) {
        return service.client().send("PUT", target, BodyPublishers.ofByteArray(sample.input));
    }

    private static Response patiently(Supplier<Response> call) throws InterruptedException {
        Response answer = call.get();
        for (; answer.status() == 429; answer = call.get()) {
            Thread.sleep(Duration.ofSeconds(Long.parseLong(answer.header("Retry-After"))));
        }
        return answer;
    }

    private static void check(Response answer, Sample sample) {
        assertThat(Arrays.mismatch(answer.expect(200).body(), sample.sorted))
                .as("the first wrong byte")
                .isEqualTo(-1);
    }

    /** A field of the process's {@code /proc/PID/status}. */
    private static long status(String name) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + service.pid() + "/status")).stream()
                .filter(line -> line.startsWith(name + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }

    private static long descriptors() throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/proc/" + service.pid() + "/fd"))) {
            return open.count();
        }
    }
}
