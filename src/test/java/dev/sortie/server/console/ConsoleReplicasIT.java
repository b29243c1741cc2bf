package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.sortie.testing.Fleet;
import dev.sortie.testing.Service;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The Replicas screen when something is wrong. */
@Tag("slow")
class ConsoleReplicasIT extends ConsoleSession {
    @Test
    void theReplicasScreenSaysWhatIsWrong() {
        String cluster = """
                {"majority": false, "unresponsive": ["c:5701"], "missing": ["<b>d:5701"],
                  "runsShortOfCopies": 1, "replicas": [
                  {"name": "a:5701", "memoryUsed": 0, "memoryLimit": 1, "diskUsed": 1, "diskQuota": 1,
                   "voter": true, "leader": false, "full": true, "clockSkewSeconds": 2},
                  {"name": "b:5701", "memoryUsed": 0, "memoryLimit": 1, "diskUsed": 0, "diskQuota": 1,
                   "voter": false, "leader": false, "full": false, "clockSkewSeconds": -600}]}
                """;
        page.route("**/v1/cluster", route -> route.fulfill(new Route.FulfillOptions().setBody(cluster)));
        page.route("**/v1/jobs?*", route -> route.fulfill(new Route.FulfillOptions().setStatus(503)));

        visit("Replicas", "non-voter");
        assertThat(problem()).hasText(new String[] {
            "No majority: calls on jobs fail until more replicas are back.",
            "Not answering: 2 of 4 replicas.",
            "Short of copies: 1 run.",
            "Full: it takes no new data.",
            "Its clock is 600 seconds behind."
        });
        assertThat(card("<b>d:5701")).containsText("missing");
    }

    /** {@code lost-after} is so long that the dead replica stays unresponsive, and never becomes missing. */
    @Test
    @Timeout(300)
    void aDeadReplicaShowsBeforeItIsLost() throws IOException {
        try (Fleet fleet = Fleet.start(3, (replica, _) -> replica.with("sortie.cluster.lost-after", "300s"))) {
            fleet.get(2).kill();
            page.navigate(fleet.get(0).uri("/#/replicas").toString());
            assertThat(card(fleet.name(2))).containsText("not answering");
            assertThat(card(fleet.name(2))).not().containsText("Memory");
            assertThat(problem()).hasText(new String[] {"Not answering: 1 of 3 replicas."});
            photograph("dead-replica");
        }
    }

    @Test
    void figuresGoWhileTheServiceHangsOrIsDown() throws IOException {
        try (Service own = Service.prepare()) {
            own.restart();
            page.navigate(own.uri("/#/replicas").toString());
            Locator figures = page.getByText("Memory");
            assertThat(figures).isVisible();
            own.pause();
            assertThat(problem()).containsText("cannot be reached");
            assertThat(figures).hasCount(0);

            own.resume();
            assertThat(figures).isVisible();
            assertThat(problem()).hasCount(0);

            own.kill();
            assertThat(problem()).containsText("cannot be reached");
            assertThat(figures).hasCount(0);
            photograph("unreachable");
        }
    }

    private Locator card(String replica) {
        return page.locator(".card", new Page.LocatorOptions().setHasText(replica));
    }
}
