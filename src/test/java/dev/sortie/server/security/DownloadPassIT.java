package dev.sortie.server.security;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import dev.sortie.server.console.ConsoleSession;
import dev.sortie.testing.Client;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The cookie with which a browser downloads a result. */
@Tag("slow")
class DownloadPassIT extends ConsoleSession {
    @Test
    void aPassOpensOneResultAndNothingElse() {
        Client client = service.client();
        client.put("/v1/jobs/one", "b\na\n", AUTHORIZATION).expect(201);
        client.put("/v1/jobs/two", "b\na\n", AUTHORIZATION).expect(201);
        String cookie =
                client.post("/v1/jobs/one/pass", "", AUTHORIZATION).expect(204).header("Set-Cookie");
        assertThat(cookie).contains("HttpOnly", "SameSite=Strict", "Max-Age=60").doesNotContain(KEY);

        String[] pass = {"Cookie", cookie.split(";")[0]};
        assertThat(client.get("/v1/jobs/one/result", pass).text()).isEqualTo("a\nb\n");
        Stream.of("/v1/jobs/two/result", "/v1/jobs/one", "/v1/jobs")
                .forEach(path -> client.get(path, pass).expect(401));
        client.post("/v1/jobs/one/pass", "", pass).expect(401);
        client.post("/v1/preview", "", pass).expect(401);
        client.send("DELETE", "/v1/jobs/one", BodyPublishers.noBody(), pass).expect(401);
    }

    @Test
    void theNextPersonCannotDownload() throws IOException {
        choose("private.txt", "b\na\n");
        assertThat(sortAndDownload()).isEqualTo("a\nb\n");
        Download again = download();
        assertThat(again.path()).hasContent("a\nb\n");

        button("Forget key").click();
        assertThat(page.locator("dialog")).isVisible();
        assertThat(page.context().cookies()).isEmpty();
        assertThat(page.navigate(again.url()).status()).isEqualTo(401);
    }
}
