package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.options.AriaRole;
import dev.sortie.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console's main paths. */
@Tag("slow")
class ConsoleIT extends ConsoleSession {
    private static final String MARKUP = "<script>alert(1)</script><img src=x>";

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
        Download download = download();
        assertThat(download.url()).startsWith(service.uri("/v1/jobs/orders-").toString());
        assertThat(Files.readString(download.path())).isEqualTo(Order.csv(sorted.stream()));

        visit("Jobs", "succeeded");
        visit("Replicas", "40,000 records · 100%");
        visit("API", "Try a sort on");
        page.getByText("Try a sort on").click();
        assertThat(page.locator("body > main")).containsText("Whether the body is the whole file");
    }

    @Test
    void markupStaysText() throws Exception {
        String file = "it's " + MARKUP + ",n\n" + MARKUP + ",1\n";
        choose("<b>it's $HOME [1].csv", file);
        assertThat(cell(2)).hasText(MARKUP);
        button("it's " + MARKUP).click();
        page.getByLabel("Type of").selectOption("number");
        assertThat(problem()).containsText(MARKUP + "\" is not");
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
        String part = IntStream.range(0, 70).mapToObj(n -> n + ";x\n").collect(Collectors.joining());
        Client client = service.client();
        client.put("/v1/jobs/twice?format=csv&header=false&by=1&unique=true&parts=2", "", AUTHORIZATION)
                .expect(201);
        client.put("/v1/jobs/twice/parts/1", part, AUTHORIZATION).expect(200);
        page.navigate(service.uri("/#/jobs/twice").toString());
        assertThat(page.locator(".state")).hasText("receiving 1/2");
        client.put("/v1/jobs/twice/parts/2", part, AUTHORIZATION).expect(200);
        button("Next").click();
        assertThat(cell(2)).hasText("50");
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("51–70");
        assertThat(button("Next")).isDisabled();
    }
}
