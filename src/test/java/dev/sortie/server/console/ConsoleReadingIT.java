package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the console shows the files that people have. */
@Tag("slow")
class ConsoleReadingIT extends ConsoleSession {
    @ParameterizedTest
    @ValueSource(strings = {"Sales report\n\n", "Sales report,,\n,,\n"})
    void aTitleStaysAboveTheColumns(String title) throws IOException {
        choose("report.csv", title + "city,year,sum\nOslo,2029,10\nLima,2029,9\n");
        assertThat(page.locator("th button")).hasText(new String[] {"city", "year", "sum"});
        button("sum").click();
        assertThat(sortAndDownload()).isEqualTo(title + "city,year,sum\nLima,2029,9\nOslo,2029,10\n");
        assertThat(column(2)).hasText(new String[] {"Lima", "Oslo"});
    }

    @Test
    void theBytesDecideTheFormatAndNotTheName() throws IOException {
        choose("export.json", "city;sum\nOslo;10\nLima;9\n");
        assertThat(page.locator("th button")).hasText(new String[] {"city", "sum"});
        assertThat(page.getByLabel("Format").locator(":checked")).hasText("CSV (auto)");
        button("More options").click();
        photograph("options");
    }

    @Test
    void aKeyFollowsItsColumnWhenTheHeaderBecomesData() throws IOException {
        choose("pairs.csv", "m,x\nz,y\na,w\n");
        select("Format", "CSV");
        button("m").click();
        select("Header rows", "No");
        assertThat(column(2)).hasText(new String[] {"a", "m", "z"});
    }

    /** Records must be shown even if their text looks like a number, a time or another type. */
    @Test
    void recordsThatResembleTimesAreShown() throws IOException {
        choose("zoned.ndjson", "{\"v\":\"2024-03-01T10:00:00Z[UTC]\"}\n{\"v\":\"2024-03-01T09:00:00Z[UTC]\"}\n");
        button("v").click();
        button("Sort the file").click();
        assertThat(button("Next")).isVisible();
        assertThat(cell(2)).hasText("2024-03-01T09:00:00Z[UTC]");
    }

    @Test
    void theRecordsOfAnEnvelopeAreAClickAway() throws IOException {
        choose("answer.json", "{\"count\": 2, \"data\": [{\"id\": 10}, {\"id\": 9}]}");
        button("Sort the records in data").click();
        button("id").click();
        assertThat(sortAndDownload()).isEqualTo("{\"id\":9}\n{\"id\":10}\n");
        assertThat(column(2)).hasText(new String[] {"9", "10"});
    }

    @Test
    void aWorkbookIsRefused() throws IOException {
        Path workbook = directory.resolve("sales.xlsx");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(workbook))) {
            for (String entry : List.of("[Content_Types].xml", "xl/workbook.xml")) {
                zip.putNextEntry(new ZipEntry(entry));
                zip.write('\n');
            }
        }
        choose(workbook);
        assertThat(problem()).containsText("Excel");
        photograph("workbook");
        assertThat(page.waitForResponse(
                                "**/v1/jobs/sales-*",
                                () -> button("Sort the file").click())
                        .status())
                .isEqualTo(422);
        assertThat(problem()).containsText("Excel");
    }

    @Test
    void aFileWithNoValidRecordSaysSo() throws IOException {
        choose("names.csv", "name,n\nbo,2\nal,1\n");
        button("name").click();
        page.getByLabel("Type of name").selectOption("number");
        select("Invalid records", "Put last");
        String warning = "Nothing is sorted: 2 of 2 records cannot be read.";
        assertThat(problem()).containsText(warning);
        assertThat(page.locator("tr.invalid")).hasCount(2);

        button("Sort the file").click();
        assertThat(button("Next")).isVisible();
        assertThat(problem()).containsText(warning);
        assertThat(page.locator("tr.invalid")).hasCount(2);
        photograph("all-invalid");
        visit("Jobs", "2 invalid");
    }

    @ParameterizedTest
    @CsvSource({"'', 2", "&limit=3, 1", "&unique=true, 2"})
    void onlyInvalidRowsAreMarked(String selection, int marked) {
        String job = "/v1/jobs?format=csv&by=n:number&invalid=last" + selection;
        String id = service.client()
                .post(job, "name,n\nbad,x1\nbo,2\nworse,x2\nal,1\n", AUTHORIZATION)
                .expect(201)
                .json()
                .get("id")
                .asString();
        page.navigate(service.uri("/#/jobs/" + id).toString());
        assertThat(page.locator(".warning")).containsText("2 of 4 records cannot be read.");
        assertThat(page.locator("tr.invalid")).hasCount(marked);
        assertThat(page.locator("tr.invalid").first()).containsText("bad");
        photograph("some-invalid");
    }

    @Test
    void windows1252IsAClickAway() throws IOException {
        Charset windows = Charset.forName("windows-1252");
        choose(Files.writeString(directory.resolve("excel.csv"), "Stadt;Größe\nZürich;2\nKöln;1\n", windows));
        assertThat(page.locator(".warning")).containsText("may not be UTF-8");
        page.locator("th button").last().click();
        photograph("encoding");
        button("Read as Windows-1252 (Excel)").click();
        assertThat(column(2)).hasText(new String[] {"Köln", "Zürich"});
        assertThat(page.getByLabel("Type of Größe")).isVisible();

        button("Sort the file").click();
        assertThat(Files.readString(download().path(), windows)).isEqualTo("Stadt;Größe\nKöln;1\nZürich;2\n");
        assertThat(column(2)).hasText(new String[] {"Köln", "Zürich"});
    }

    @Test
    void aJobFromElsewhereIsCutAtItsOwnDelimiter() {
        service.client()
                .put("/v1/jobs/colons?format=csv&delimiter=:&by=uid", "name:uid\nb,o:2\na,l:1\n", AUTHORIZATION)
                .expect(201);
        page.navigate(service.uri("/#/jobs/colons").toString());
        assertThat(column(2)).hasText(new String[] {"a,l", "b,o"});
    }
}
