package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.SelectOption;
import dev.sortie.testing.OpenIdProvider;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * For tests of the console: a new browser profile that has entered the key of a shared service. {@code -Dscreenshots=DIR} saves
 * each screen.
 */
@Timeout(120)
public abstract class ConsoleSession {
    public static final String KEY = "the-key-of-the-console-test";
    public static final String[] AUTHORIZATION = {"Authorization", "Bearer " + KEY};

    static final String KEY_WITHOUT_STORES = "the-key-of-another-caller";

    public static Service service;

    /** Holds the stores: {@code archive} to read, {@code inbox} to write, and {@code lake} for both. */
    static Path stores;

    public Page page;

    @TempDir
    Path directory;

    private final List<String> complaints = new ArrayList<>();

    /** The statuses of the failed calls that a test brings about, as a regular expression. */
    String expectedStatuses = "401|422|503";

    @BeforeAll
    static void start() throws IOException {
        if (service == null) {
            stores = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "stores-");
            service = Service.prepare(
                    "--sortie.api-keys.alice=" + KEY,
                    "--sortie.api-keys.bob=" + KEY_WITHOUT_STORES,
                    "--sortie.max-running-jobs=1",
                    "--sortie.stores.archive.readers=alice",
                    "--sortie.stores.inbox.writers=alice",
                    "--sortie.stores.lake.readers=alice",
                    "--sortie.stores.lake.writers=alice");
            for (String store : List.of("archive", "inbox", "lake")) {
                service.with(
                        "sortie.stores." + store + ".url",
                        Files.createDirectory(stores.resolve(store)).toUri());
            }
            OpenIdProvider.shared().trustedBy(service).restart();
        }
    }

    /** Chromium logs each violation of the policy as an error, and also the failed calls that these tests bring about. */
    @BeforeEach
    void signIn() {
        page = Chromium.shared().newPage(new Browser.NewPageOptions().setViewportSize(1200, 780));
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")
                    && !message.text()
                            .matches("Failed to load resource: (net::|.* status of (" + expectedStatuses + ")).*")) {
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
        enterKey();
    }

    void enterKey() {
        page.locator("dialog input").fill(KEY);
        page.keyboard().press("Enter");
    }

    @AfterEach
    void nothingWentWrong() {
        if (page != null) {
            page.close();
        }
        assertThat(complaints).isEmpty();
    }

    public Path choose(String name, String text) throws IOException {
        return choose(Files.writeString(directory.resolve(name), text));
    }

    public Path choose(Path file) {
        page.waitForFileChooser(() -> button("Choose a file").click()).setFiles(file);
        return file;
    }

    /** Runs the command that the page shows, and gives its exit code. */
    int runCurl() throws Exception {
        String command = page.locator(".command code").textContent();
        assertThat(command).doesNotContain(KEY);
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).directory(directory.toFile());
        shell.environment().putAll(Map.of("SORTIE_API_KEY", KEY, "no_proxy", "*"));
        return shell.redirectOutput(directory.resolve("printed").toFile())
                .start()
                .waitFor();
    }

    String printedByCurl() throws IOException {
        return Files.readString(directory.resolve("printed"));
    }

    String outputOfCurl(String output) throws Exception {
        assertThat(runCurl()).isZero();
        return Files.readString(directory.resolve(output));
    }

    public Download download() {
        return page.waitForDownload(
                () -> page.locator("a").getByText("Download").click());
    }

    /** Makes the job, and gives the text of its download. */
    public String sortAndDownload() throws IOException {
        button("Sort the file").click();
        return Files.readString(download().path());
    }

    void select(String menu, String choice) {
        page.getByLabel(menu).selectOption(new SelectOption().setLabel(choice));
    }

    Locator problem() {
        return page.locator("main .problem");
    }

    /** The cells of a column, in which the rows' numbers are column 1. */
    Locator column(int number) {
        return page.locator("tbody td:nth-child(" + number + ")");
    }

    public Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    /** A cell of the first row, in which the row's number is cell 1. */
    Locator cell(int number) {
        return page.locator("tbody tr:first-child td:nth-child(" + number + ")");
    }

    void visit(String screen, String expected) {
        page.locator(".top nav").getByText(screen).click();
        assertThat(page.locator("body > main")).containsText(expected);
        photograph(screen);
    }

    void photograph(String screen) {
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
