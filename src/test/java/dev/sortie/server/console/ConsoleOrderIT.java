package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Asking the console for an order. */
@Tag("slow")
class ConsoleOrderIT extends ConsoleSession {
    private static final String EVENTS = """
            user,ts,plan
            bo,2029-01-05,free
            al,2029-03-01,team
            bo,2029-02-01,team
            al,,unknown
            al,2029-01-01,free
            """;

    @Test
    void keepsTheLatestRecordForEachUser() throws IOException {
        choose("events.csv", EVENTS);
        select("Records to keep", "one record for each user");
        select("Which one to keep", "the last in the file");
        assertThat(column(3)).hasText(new String[] {"2029-01-01", "2029-02-01"});

        select("Which one to keep", "with the latest or highest ts");
        assertThat(column(3)).hasText(new String[] {"2029-03-01", "2029-02-01"});
        photograph("latest");
        assertThat(sortAndDownload()).isEqualTo("user,ts,plan\nal,2029-03-01,team\nbo,2029-02-01,team\n");
    }

    @Test
    void keepsSeveralForEachUserInOrderOfTime() throws IOException {
        choose("events.csv", EVENTS);
        select("Records to keep", "one record for each user");
        select("Which one to keep", "with the latest or highest ts");
        select("Order of the kept records", "in order of ts");
        page.getByLabel("How many").fill("2");
        page.keyboard().press("Enter");
        assertThat(column(2)).hasText(new String[] {"al", "bo", "bo", "al"});
        assertThat(page.locator(".command")).containsText("by=ts:desc&unique=user&keep=2");
        photograph("several");
        assertThat(sortAndDownload())
                .isEqualTo(
                        "user,ts,plan\nal,2029-03-01,team\nbo,2029-02-01,team\nbo,2029-01-05,free\nal,2029-01-01,free\n");
    }

    @Test
    void aFixForAFieldThatOnlyGroupsIsAClickAway() throws IOException {
        choose("ids.csv", "id,n\n7,2\n8x2,1\n7,3\n");
        select("Records to keep", "one record for each id");
        select("Which one to keep", "with the earliest or lowest n");
        select("Order of the kept records", "in order of n");
        assertThat(page.locator(".command")).containsText("by=n&unique=id&");
        button("Read id as text").click();
        assertThat(page.locator(".command")).containsText("by=n&unique=id:text&");
        assertThat(column(3)).hasText(new String[] {"1", "2"});
    }

    @Test
    void shufflesUntilAColumnIsClicked() throws IOException {
        String shuffled = service.client()
                .post("/v1/sort?format=csv&shuffle=42", EVENTS, AUTHORIZATION)
                .text();
        String[] times = shuffled.lines().skip(1).map(row -> row.split(",")[1]).toArray(String[]::new);
        choose("events.csv", EVENTS);
        button("user").click();
        button("Shuffle").click();
        button("plan").click();
        assertThat(page.locator(".command")).containsText("?by=plan&format");

        button("Shuffle").click();
        page.getByLabel("Seed").fill("42");
        page.keyboard().press("Enter");
        assertThat(column(3)).hasText(times);
        photograph("shuffle");
        assertThat(sortAndDownload()).isEqualTo(shuffled);
        assertThat(column(3)).hasText(times);
        assertThat(button("Search")).hasCount(0);
    }

    @Test
    void invalidRecordsCanBeLeftOut() throws IOException {
        choose("drop.csv", "name,n\nal,2\nbo,1x2\ncy,1\ndi,3\n");
        button("n").click();
        select("Invalid records", "Leave out");
        assertThat(page.locator(".warning")).hasText("1 of 4 records cannot be read. Invalid records are left out.");
        assertThat(column(2)).hasText(new String[] {"cy", "al", "di"});
        assertThat(sortAndDownload()).isEqualTo("name,n\ncy,1\nal,2\ndi,3\n");
        assertThat(column(2)).hasText(new String[] {"cy", "al", "di"});
        assertThat(page.locator(".warning")).containsText("left out");
        assertThat(page.locator("tr.invalid")).hasCount(0);
    }

    @Test
    void theUserNeedNotBeTheFirstColumnClicked() throws IOException {
        choose("events.csv", EVENTS);
        button("ts").dblclick();
        button("user").click();
        select("Records to keep", "one record for each user");
        assertThat(column(3)).hasText(new String[] {"2029-03-01", "2029-02-01"});

        button("Remove user").click();
        assertThat(column(3)).hasCount(5);
    }

    @Test
    void aTwoDigitYearIsAClickAwayAndCanBeUndone() throws IOException {
        choose("births.csv", "name,born: date\nal,12/31/01\nbo,01/15/99\n");
        button("born: date").dblclick();
        Locator fix = problem().getByText(Pattern.compile("^Read born: date as date or time, month first, years 19"));
        assertThat(fix).isVisible();
        assertThat(problem()).containsText("can be read in more than one way");
        assertThat(problem()).not().containsText("by=");
        photograph("fixes");
        fix.click();
        assertThat(page.getByLabel("Type of").locator(":checked")).containsText("month first, years 19");
        assertThat(column(2)).hasText(new String[] {"al", "bo"});
        photograph("fixed");

        button("Undo").click();
        fix.click();
        button("Reverse born: date").click();
        assertThat(sortAndDownload()).isEqualTo("name,born: date\nbo,01/15/99\nal,12/31/01\n");
    }

    @Test
    void aTimePatternCanBeTyped() throws IOException {
        choose("pattern.csv", "name,at\nal,01~2030 10:00\nbo,02~2029 10:00\n");
        button("at").click();
        select("Type of at", "date or time by a pattern");
        page.getByLabel("Pattern of at").fill("MM~yyyy HH:mm");
        page.keyboard().press("Enter");
        assertThat(column(2)).hasText(new String[] {"bo", "al"});
        photograph("pattern");
    }

    @Test
    void aTotalRowIsAClickAway() throws IOException {
        choose("totals.csv", "city,sum\nOslo,5\nLima,7\nKyoto,1\nTotal,13\n");
        button("sum").dblclick();
        button("Keep the last row at the bottom").click();
        assertThat(page.getByLabel("Footer rows")).hasValue("1");
        assertThat(sortAndDownload()).isEqualTo("city,sum\nLima,7\nOslo,5\nKyoto,1\nTotal,13\n");
        assertThat(column(2)).hasText(new String[] {"Lima", "Oslo", "Kyoto"});
    }

    @Test
    void aFixThatTheConsoleHasNoWordsForGetsAButton() throws IOException {
        String refusal = "{\"detail\": \"No.\", \"fixes\": [{\"novel\": \"<b>1\"}]}";
        page.route(
                "**/v1/preview?*",
                route -> route.fulfill(new Route.FulfillOptions().setStatus(422).setBody(refusal)));
        choose("any.csv", EVENTS);
        button("novel: <b>1").click();
        assertThat(page.getByLabel("novel")).hasValue("<b>1");
        assertThat(page.locator(".command")).containsText("novel=%3Cb%3E1");
    }

    @Test
    void aFieldFarToTheRightCanBeChosen() throws IOException {
        String members =
                IntStream.range(1, 300).mapToObj(n -> "\"f" + n + "\":0,").collect(Collectors.joining());
        choose("wide.ndjson", "{" + members + "\"last\":2}\n{" + members + "\"last\":1}\n");
        assertThat(button("f60")).isVisible();
        addField("last");
        assertThat(page.locator("td.keyed")).hasText(new String[] {"1", "2"});
    }

    @Test
    void aFieldThatThePreviewLacksCanBeTyped() throws IOException {
        String early = "{\"id\":\"an early record\"}\n".repeat(50_000);
        choose("late.ndjson", early + "{\"at:utc\":2}\n{\"at:utc\":1}\n");
        addField("at:utc");
        assertThat(sortAndDownload()).startsWith("{\"at:utc\":1}\n{\"at:utc\":2}\n");
    }

    private void addField(String name) {
        page.getByLabel("Field to sort by").fill(name);
        page.keyboard().press("Enter");
    }
}
