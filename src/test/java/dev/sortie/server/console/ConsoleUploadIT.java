package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What can go wrong between choosing a file and having its job. */
@Tag("slow")
class ConsoleUploadIT extends ConsoleSession {
    private static final String FILE = "name,n\nb,2\na,1\nc,3\n";

    @Test
    void cancelSaysSo() throws IOException {
        page.route("**/v1/jobs/cancelled-*", _ -> {});
        choose("cancelled.csv", FILE);
        button("name").click();
        button("Sort the file").click();
        button("Cancel").click();
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("Cancelled. The file was not sorted.");
        assertThat(button("Sort the file")).isEnabled();
        photograph("cancelled");
    }

    @Test
    void anEditedFileIsChosenAgainAndKeepsItsOrder() throws IOException {
        Path file = choose("edited.csv", FILE);
        button("name").click();
        assertThat(cell(2)).hasText("a");
        Files.setLastModifiedTime(
                Files.writeString(file, FILE + "aa,4\n"), FileTime.from(Instant.EPOCH.plusSeconds(60)));

        button("Sort the file").click();
        assertThat(problem()).containsText("The file was changed");
        photograph("edited");
        button("Reverse name").click();
        assertThat(problem()).containsText("The file was changed");

        page.waitForFileChooser(() -> button("Choose it again").click()).setFiles(file);
        assertThat(column(2)).hasText(new String[] {"c", "b", "aa", "a"});
    }

    @Test
    void theClickAfterTypingALimitCounts() throws IOException {
        choose("limited.csv", FILE);
        assertThat(column(2)).hasCount(3);
        Locator limit = page.getByRole(AriaRole.SPINBUTTON);
        limit.pressSequentially("2");
        button("name").hover();
        page.mouse().down();
        assertThat(column(2)).hasCount(2);
        page.mouse().up();
        assertThat(page.getByLabel("Type of name")).isVisible();

        limit.fill("1");
        assertThat(sortAndDownload()).isEqualTo("name,n\na,1\n");
    }

    /** The file is so large that the refusal comes while it is being sent. */
    @Test
    void anUploadThatIsRefusedAsksForTheKey() throws IOException {
        choose("large.csv", FILE + "d,4\n".repeat(5_000_000));
        button("name").click();
        assertThat(page.getByLabel("Type of name")).containsText("inferred");
        page.evaluate("sessionStorage.setItem('sortie-key', 'a-key-that-has-been-withdrawn')");

        button("Sort the file").click();
        assertThat(page.locator("dialog")).isVisible();
        enterKey();
        assertThat(page.locator(".facts")).containsText("5,000,003 records");
    }

    @Test
    void theCurlLineKeepsAnErrorOutOfItsOutput() throws Exception {
        choose("words.csv", FILE);
        button("name").click();
        String sorted = outputOfCurl("sorted-words.csv");
        assertThat(sorted).isEqualTo("name,n\na,1\nb,2\nc,3\n");

        page.getByLabel("Type of name").selectOption("number");
        assertThat(runCurl()).isNotZero();
        assertThat(directory.resolve("sorted-words.csv")).hasContent(sorted);
    }

    @Test
    void theDownloadIsNamedAfterTheFile() {
        page.locator("input[type=file]")
                .setInputFiles(new FilePayload("Umsätze März 2029.csv", "text/csv", FILE.getBytes(UTF_8)));
        button("name").click();
        button("Sort the file").click();
        assertThat(download().suggestedFilename()).isEqualTo("Umsätze März 2029.sorted.csv");
        visit("Jobs", "Umsätze März 2029.csv");
    }
}
