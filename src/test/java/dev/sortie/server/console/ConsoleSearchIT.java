package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Looking records up on a job's page. */
@Tag("slow")
class ConsoleSearchIT extends ConsoleSession {
    private static final String HEADER = "city,total\n";

    @Test
    void pagesAndDownloadsTheMatches() throws IOException {
        String cities = List.of("Oslo", "Lima", "Accra").stream()
                .map(city -> rows(city, 200, 0))
                .collect(Collectors.joining());
        open("cities", "city,total:desc", "", HEADER + cities);
        assertThat(page.locator(".search strong")).hasText(new String[] {"city↑", "total↓"});
        assertThat(page.getByLabel("total equals")).isDisabled();
        photograph("search-empty");

        page.getByLabel("city starts at").fill("Oslo");
        search("city equals", "Lima");
        assertThat(status()).hasText("1–50 of 200");
        page.getByLabel("total starts at").fill("150");
        search("total ends before", "80");
        assertThat(status()).hasText("1–50 of 70");
        button("Next").click();
        assertThat(cell(3)).hasText("100");
        assertThat(button("Next")).isDisabled();
        photograph("search");
        assertThat(Files.readString(page.waitForDownload(
                                () -> page.getByText("Download the matches").click())
                        .path()))
                .isEqualTo(HEADER + rows("Lima", 150, 80));

        search("city equals", "Kyoto");
        assertThat(status()).hasText("None");
        button("Clear").click();
        assertThat(status()).hasText("1–50 of 600");
    }

    @Test
    void keysAndValuesStayText() {
        expectedStatuses += "|400";
        String value = "<img src=x>&to=+#%";
        open(
                "markup",
                "'<b>a, b:(',it's:number(decimal-comma,kg),n",
                "&unique=true",
                "<b>a, b:(;it's;n\n" + value + ";1,5 kg;1\nz;2 kg;2\n");
        assertThat(page.locator(".search strong")).hasText(new String[] {"'<b>a, b:('↑", "it's↑", "n↑"});
        search("b:(' equals", value);
        assertThat(column(2)).hasText(new String[] {value});

        search("it's equals", value);
        assertThat(problem()).containsText("cannot be looked up by \"" + value);
        assertThat(column(2)).hasCount(0);
        assertThat(page.locator("main :is(img, b)")).hasCount(0);
        photograph("search-error");
        search("it's equals", "1,50");
        assertThat(column(4)).hasText(new String[] {"1"});
        assertThat(problem()).hasCount(0);
    }

    @Test
    void invalidRecordsAreMarkedAmongTheMatches() {
        open("marked", "total:number", "&invalid=last", HEADER + "a,1\nb,2\nc,x\nd,3\n");
        search("total starts at", "3");
        assertThat(status()).hasText("1–2 of 2");
        assertThat(page.locator("tr.invalid")).containsText(new String[] {"c,x"});
    }

    /** The totals in {@code (last, first]}, descending. */
    private static String rows(String city, int first, int last) {
        return IntStream.range(0, first - last)
                .mapToObj(n -> city + "," + (first - n) + "\n")
                .collect(Collectors.joining());
    }

    private void open(String id, String by, String more, String input) {
        service.client()
                .put("/v1/jobs/" + id + "?by=" + URLEncoder.encode(by, UTF_8) + more, input, AUTHORIZATION)
                .expect(201);
        page.navigate(service.uri("/#/jobs/" + id).toString());
    }

    private void search(String input, String value) {
        page.getByLabel(input).fill(value);
        page.keyboard().press("Enter");
    }

    private Locator status() {
        return page.getByRole(AriaRole.STATUS);
    }
}
