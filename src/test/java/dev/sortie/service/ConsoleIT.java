package dev.sortie.service;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The console in headless Chromium, on a service with a key. {@code -Dscreenshots=DIR} saves each screen. */
@Timeout(120)
class ConsoleIT {
    private static final String KEY = "the-key-of-the-console-test";
    private static final String MARKUP = "<script>alert(1)</script><img src=x>";

    private static Service service;
    private static Playwright playwright;
    private static Browser browser;

    private final List<String> complaints = new ArrayList<>();
    private Page page;

    @TempDir
    private Path directory;

    private record Order(int id, String city, int cents) {
        String line() {
            return "%d,%s,2026-%02d-%02d,%s,%d.%02d\n"
                    .formatted(
                            id,
                            city,
                            1 + id % 12,
                            1 + id % 28,
                            cents % 3 == 0 ? "open" : "shipped",
                            cents / 100,
                            cents % 100);
        }

        static String csv(Stream<Order> orders) {
            return orders.map(Order::line).collect(Collectors.joining("", "order,city,placed,status,total\n", ""));
        }
    }

    @BeforeAll
    static void start() throws IOException {
        service = Service.prepare("--sortie.api-keys.alice=" + KEY);
        service.restart();
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(chromium())
                        .setArgs(List.of(
                                "--disable-background-networking",
                                "--disable-component-update",
                                "--disable-sync",
                                "--disable-quic",
                                "--disable-gpu",
                                "--no-proxy-server",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
        PlaywrightAssertions.setDefaultAssertionTimeout(20_000);
    }

    private static Path chromium() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(place -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(place, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Install chromium, and put it on the PATH."));
    }

    @AfterAll
    static void stop() {
        service.close();
        if (playwright != null) {
            playwright.close();
        }
    }

    /** Chromium logs each violation of the policy as an error, and also the refusals that these tests bring about. */
    @BeforeEach
    void signIn() {
        page = browser.newPage(new Browser.NewPageOptions().setViewportSize(1200, 780));
        page.onConsoleMessage(message -> {
            if (message.type().equals("error") && !message.text().matches("Failed to load .* status of (401|422).*")) {
                complaints.add(message.text());
            }
        });
        page.onPageError(complaints::add);
        page.onDialog(dialog -> {
            complaints.add("A dialog: " + dialog.message());
            dialog.dismiss();
        });
        assertThat(page.navigate(service.uri("/").toString()).headerValue("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        page.locator("dialog input").fill(KEY);
        page.keyboard().press("Enter");
    }

    @AfterEach
    void nothingWentWrong() {
        page.close();
        assertThat(complaints).isEmpty();
    }

    @Test
    void goesFromFileToDownload() throws Exception {
        Random random = new Random(7);
        List<String> cities = List.of("Oslo", "Lima", "Kyoto", "Accra", "Zürich");
        List<Order> orders = IntStream.range(10_000, 50_000)
                .mapToObj(id -> new Order(id, cities.get(random.nextInt(cities.size())), random.nextInt(500_000)))
                .toList();
        List<Order> sorted = orders.stream()
                .sorted(Comparator.comparing(Order::city).thenComparing(order -> -order.cents()))
                .toList();
        photograph("drop");
        choose("orders.csv", Order.csv(orders.stream()));
        assertThat(cell(2)).hasText("10000");
        button("city").click();
        button("total").press("Enter");
        page.keyboard().press("Enter");
        assertThat(page.getByLabel("Type of total")).containsText("number (inferred)");
        assertThat(cell(3)).hasText("Accra");
        photograph("sort");
        assertThat(outputOfCurl("sorted-orders.csv")).isEqualTo(Order.csv(sorted.stream()));

        button("Sort the file").click();
        button("Next").click();
        assertThat(cell(2)).hasText(String.valueOf(sorted.get(50).id()));
        button("Last").click();
        assertThat(cell(2))
                .hasText(String.valueOf(sorted.get(sorted.size() - 50).id()));
        photograph("job");
        Download download =
                page.waitForDownload(() -> page.getByText("Download").click());
        assertThat(download.url()).startsWith(service.uri("/v1/jobs/orders-").toString());
        assertThat(Files.readString(download.path())).isEqualTo(Order.csv(sorted.stream()));

        visit("Jobs", "succeeded");
        visit("Replicas", "40,000 records · 100%");
        visit("API", "Try a sort on a file's opening");
        page.getByText("Try a sort on a file's opening").click();
        assertThat(page.locator("body > main")).containsText("Whether the body is the whole file");
    }

    @Test
    void markupStaysText() throws Exception {
        String file = "it's " + MARKUP + ",n\n" + MARKUP + ",1\n";
        choose("<b>it's $HOME [1].csv", file);
        assertThat(cell(2)).hasText(MARKUP);
        button("it's " + MARKUP).click();
        page.getByLabel("Type of").selectOption("number");
        assertThat(page.locator("main .problem")).containsText(MARKUP + "\" is not");
        assertThat(page.locator("main :is(script, img, b)")).hasCount(0);
        photograph("error");

        page.getByLabel("Type of").selectOption("text");
        assertThat(outputOfCurl("sorted-<b>it's $HOME [1].csv")).isEqualTo(file);
        button("Sort the file").click();
        assertThat(button("Next")).isVisible();
        assertThat(cell(2)).hasText(MARKUP);
        assertThat(page.locator(".facts")).containsText(MARKUP);
        assertThat(page.locator("main :is(script, img, b)")).hasCount(0);
    }

    @Test
    void nestedFieldsAreColumns() throws IOException {
        choose("people.json", "[{\"a\": {\"b.c\": 10}}, {\"a\": {\"b.c\": 9}}]");
        button("a.'b.c'").click();
        assertThat(cell(2)).hasText("9");
        button("Sort the file").click();
        assertThat(button("Next")).isDisabled();
        assertThat(cell(2)).hasText("9");
    }

    @Test
    void aResultOfUnknownLengthIsPaged() {
        String[] key = {"Authorization", "Bearer " + KEY};
        String part = IntStream.range(0, 70).mapToObj(n -> n + ";x\n").collect(Collectors.joining());
        Client client = service.client();
        client.put("/v1/jobs/twice?format=csv&header=false&by=1&unique=true&parts=2", "", key)
                .expect(201);
        client.put("/v1/jobs/twice/parts/1", part, key).expect(200);
        page.navigate(service.uri("/#/jobs/twice").toString());
        assertThat(page.locator(".state")).hasText("receiving 1/2");
        client.put("/v1/jobs/twice/parts/2", part, key).expect(200);
        button("Next").click();
        assertThat(cell(2)).hasText("50");
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("51–70");
        assertThat(button("Next")).isDisabled();
    }

    @Test
    void theReplicasScreenSaysWhatIsWrong() {
        String cluster = """
                {"majority": false, "missing": ["c:5701", "<b>d:5701"], "runsShortOfCopies": 1, "replicas": [
                  {"name": "a:5701", "memoryUsed": 0, "memoryLimit": 1, "diskUsed": 1, "diskQuota": 1,
                   "voter": true, "leader": false, "full": true, "clockSkewSeconds": 2},
                  {"name": "b:5701", "memoryUsed": 0, "memoryLimit": 1, "diskUsed": 0, "diskQuota": 1,
                   "voter": false, "leader": false, "full": false, "clockSkewSeconds": -600}]}
                """;
        page.route("**/v1/cluster", route -> route.fulfill(new Route.FulfillOptions().setBody(cluster)));
        page.route("**/v1/jobs?*", route -> route.fulfill(new Route.FulfillOptions().setStatus(503)));

        visit("Replicas", "non-voter");
        assertThat(page.locator("main .problem:visible")).hasText(new String[] {
            "No majority: calls on jobs fail until more replicas are back.",
            "Missing: c:5701, <b>d:5701.",
            "Short of copies: 1 run.",
            "Full: it takes no new data.",
            "Its clock is 600 seconds behind."
        });
    }

    @Test
    void aPassOpensOneResultAndNothingElse() {
        Client client = service.client();
        String[] key = {"Authorization", "Bearer " + KEY};
        client.put("/v1/jobs/one", "b\na\n", key).expect(201);
        client.put("/v1/jobs/two", "b\na\n", key).expect(201);
        String cookie = client.post("/v1/jobs/one/pass", "", key).expect(204).header("Set-Cookie");
        assertThat(cookie)
                .contains("HttpOnly", "SameSite=Strict", "Max-Age=900")
                .doesNotContain(KEY);

        String[] pass = {"Cookie", cookie.split(";")[0]};
        assertThat(client.get("/v1/jobs/one/result", pass).text()).isEqualTo("a\nb\n");
        Stream.of("/v1/jobs/two/result", "/v1/jobs/one", "/v1/jobs")
                .forEach(path -> client.get(path, pass).expect(401));
        client.post("/v1/jobs/one/pass", "", pass).expect(401);
        client.post("/v1/preview", "", pass).expect(401);
        client.send("DELETE", "/v1/jobs/one", BodyPublishers.noBody(), pass).expect(401);
    }

    private void choose(String name, String text) throws IOException {
        Path file = Files.writeString(directory.resolve(name), text);
        page.waitForFileChooser(() -> button("Choose a file").click()).setFiles(file);
    }

    /** Runs the command that the page shows. */
    private String outputOfCurl(String output) throws Exception {
        String command = page.locator(".command code").textContent();
        assertThat(command).doesNotContain(KEY);
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).directory(directory.toFile());
        shell.environment().putAll(Map.of("SORTIE_API_KEY", KEY, "no_proxy", "*"));
        assertThat(shell.start().waitFor()).isZero();
        return Files.readString(directory.resolve(output));
    }

    private Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    /** A cell of the first row, in which the row's number is cell 1. */
    private Locator cell(int number) {
        return page.locator("tbody tr:first-child td:nth-child(" + number + ")");
    }

    private void visit(String screen, String expected) {
        page.locator(".top nav").getByText(screen).click();
        assertThat(page.locator("body > main")).containsText(expected);
        photograph(screen);
    }

    private void photograph(String screen) {
        String folder = System.getProperty("screenshots");
        if (folder == null) {
            return;
        }
        for (String look : List.of("narrow", "dark", "light")) {
            page.setViewportSize(look.equals("narrow") ? 390 : 1200, 780);
            page.emulateMedia(new Page.EmulateMediaOptions()
                    .setColorScheme(look.equals("dark") ? ColorScheme.DARK : ColorScheme.LIGHT));
            page.screenshot(new Page.ScreenshotOptions().setPath(Path.of(folder, screen + "-" + look + ".png")));
        }
    }
}
