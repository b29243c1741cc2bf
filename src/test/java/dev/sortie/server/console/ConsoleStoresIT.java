package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.sortie.testing.Client;
import dev.sortie.testing.LongInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** Jobs that read and write stores. */
@Tag("slow")
class ConsoleStoresIT extends ConsoleSession {
    private final Client client = service.client();

    private static void store(String path, String text) throws IOException {
        Path file = stores.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private Locator labelled(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    private void enter(String label, String text) {
        labelled(label).fill(text);
        page.keyboard().press("Enter");
    }

    private Locator state() {
        return page.locator(".facts .state");
    }

    private Locator entries() {
        return page.locator(".listing td:first-child");
    }

    /** Runs the command that the page shows, and waits for the job that it prints. */
    private void runCurlJob() throws Exception {
        assertThat(runCurl()).isZero();
        String id = JsonMapper.shared().readTree(printedByCurl()).get("id").asString();
        assertThat(client.get("/v1/jobs/" + id + "?wait=60s", AUTHORIZATION).text())
                .contains("\"succeeded\"");
    }

    @Test
    void goesFromAPatternToSplitFilesByKeyboard() throws Exception {
        store("lake/raw/a.csv", "city,n\nOslo,3\nLima,2\n");
        store("lake/raw/b.csv", "city,n\nOslo,1\nOslo,2\n");
        store("lake/raw/notes.txt", "no records\n");
        button("Choose from a store").press("Enter");
        button("lake/").press("Enter");
        button("raw/").press("Enter");
        assertThat(entries()).hasText(new String[] {"a.csv", "b.csv", "notes.txt"});
        assertThat(button("raw/")).isFocused();
        photograph("store-input");
        assertThat(labelled("File, directory or pattern")).hasValue("lake/raw/");
        enter("File, directory or pattern", "lake/raw/*.csv");

        assertThat(labelled("Field to sort by")).isFocused();
        enter("Field to sort by", "city");
        enter("Field to sort by", "n");
        labelled("Output").selectOption("lake");
        page.getByLabel("Subdirectories").selectOption("value");
        enter("Most records in a file", "2");
        photograph("store-sort");
        button("Start the job").press("Enter");

        assertThat(state()).hasText("succeeded");
        assertThat(page.locator(".facts")).containsText("lake/sorted-raw/3 files · 4 records");
        assertThat(page.locator("#progress")).containsText("Read 42 B of 42 B in 2 files · Written 49 B");
        assertThat(page.getByText("Download")).hasCount(0);
        assertThat(entries()).hasText(new String[] {"_manifest.json", "city=Lima/", "city=Oslo/"});
        photograph("store-job");
        button("city=Oslo/").click();
        assertThat(entries()).hasText(new String[] {"part-00001.csv", "part-00002.csv"});
        assertThat(stores.resolve("lake/sorted-raw/city=Oslo/part-00001.csv")).hasContent("city,n\nOslo,1\nOslo,2\n");

        visit("Sort", "lake/raw/*.csv");
        enter("Path in the store", "by curl.csv");
        runCurlJob();
        assertThat(stores.resolve("lake/by curl.csv")).hasContent("city,n\nLima,2\nOslo,1\nOslo,2\nOslo,3\n");
    }

    @Test
    void filesAreTickedAcrossPagesAndTheirNamesStayText() throws Exception {
        String folder = "<img src=x> 50% #1?;+/";
        String last = "z<b>it's $HOME&.txt";
        for (int n = 10; n < 70; n++) {
            store("archive/" + folder + n + ".txt", "line " + n + "\n");
        }
        store("archive/" + folder + last, "a line\n");
        button("Choose from a store").click();
        assertThat(entries()).hasText(new String[] {"archive/", "lake/"});
        button("archive/").click();
        button(folder).click();
        assertThat(entries()).hasCount(50);
        labelled("12.txt").check();
        button("Next").click();
        labelled(last).check();
        assertThat(button("Next")).isDisabled();
        assertThat(page.locator("dialog :is(img, b)")).hasCount(0);
        button("Previous").click();
        assertThat(labelled("12.txt")).isChecked();
        labelled("13.txt").check();
        button("Choose 3 ticked").click();
        button("Remove archive/" + folder + "13.txt").click();
        assertThat(page.locator("main :is(img, b)")).hasCount(0);
        runCurlJob();

        button("Start the job").click();
        assertThat(Files.readString(download().path())).isEqualTo("a line\nline 12\n");
        assertThat(page.locator(".facts")).containsText(folder + last);
        assertThat(page.locator("main :is(img, b)")).hasCount(0);
    }

    @Test
    void anUploadGoesToAStoreThatCannotBeListed() throws Exception {
        choose("sent.csv", "name,n\nb,2\na,1\n");
        button("name").click();
        assertThat(labelled("Output").locator("option"))
                .hasText(new String[] {"A download", "The store inbox", "The store lake"});
        labelled("Output").selectOption("inbox");
        button("Browse").click();
        assertThat(page.locator("dialog.stores")).containsText("You may not list this store.");
        enter("New file or directory", "inbox/by-curl/");
        assertThat(page.locator(".command")).containsText("output=inbox/by-curl/");
        photograph("store-upload");
        runCurlJob();
        assertThat(stores.resolve("inbox/by-curl/part-00000.csv")).hasContent("name,n\na,1\nb,2\n");

        enter("Path in the store", "sent.csv");
        button("Sort the file").click();
        assertThat(page.locator(".facts")).containsText("inbox/sent.csv1 file · 2 records");
        assertThat(stores.resolve("inbox/sent.csv")).hasContent("name,n\na,1\nb,2\n");
    }

    @Test
    void aRunningJobShowsItsTasksAndTheNextWaitsAndThenNamesItsBadFile() throws IOException {
        LongInput.write(stores.resolve("lake/long.txt.gz"));
        store("lake/bad.ndjson", "{\"a\":1}\n{\"a\":\n");
        client.put("/v1/jobs/long?input=lake/long.txt.gz&output=lake/long/&limit=1", "", AUTHORIZATION)
                .expect(202);
        try {
            client.put("/v1/jobs/next?input=lake/bad.ndjson&by=a", "", AUTHORIZATION)
                    .expect(202);
            page.navigate(service.uri("/#/jobs/long").toString());
            assertThat(page.locator("#running .state")).hasText("Sort 1");
            assertThat(page.locator("#running"))
                    .containsText(client.get("/v1/cluster", AUTHORIZATION)
                            .json()
                            .at("/replicas/0/name")
                            .asString());
            assertThat(page.locator("#progress")).containsText(Pattern.compile("Read [1-9].* MB in 1 file"));
            photograph("store-running");

            visit("Jobs", "sorting");
            labelled("State").selectOption("queued");
            assertThat(page.locator("tbody .state")).hasText(new String[] {"queued"});
            page.getByRole(AriaRole.LINK).getByText("next").click();
            assertThat(state()).hasText("queued");
        } finally {
            client.delete("/v1/jobs/long", AUTHORIZATION).expect(204);
        }
        assertThat(problem()).containsText("lake/bad.ndjson, line 2: ");
        assertThat(page.locator("#running")).hasCount(0);
        photograph("store-failed");
    }

    @Test
    void anIdWithPunctuationIsLinkedAndDownloaded() throws IOException {
        client.put("/v1/jobs/run.2031-03-08T00:00+01", "b\na\n", AUTHORIZATION).expect(201);
        visit("Jobs", "run.2031-03-08T00:00+01");
        page.getByText("run.2031-03-08T00:00+01").click();
        assertThat(Files.readString(download().path())).isEqualTo("a\nb\n");

        page.navigate(service.uri("/#/jobs/run.2031-03-08T00%3A00%2B01").toString());
        page.reload();
        assertThat(state()).hasText("succeeded");
    }

    @Test
    void aCallerWithoutStoresIsOfferedNone() throws IOException {
        assertThat(button("Choose from a store")).isVisible();
        page.evaluate("key => sessionStorage.setItem('sortie-key', key)", KEY_WITHOUT_STORES);
        page.waitForResponse("**/v1/stores", page::reload);
        choose("plain.csv", "name,n\nb,2\na,1\n");
        assertThat(cell(2)).hasText("b");
        assertThat(button("Choose from a store")).hasCount(0);
        assertThat(labelled("Output")).hasCount(0);
    }
}
