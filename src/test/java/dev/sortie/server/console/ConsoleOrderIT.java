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
