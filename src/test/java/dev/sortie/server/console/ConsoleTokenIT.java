package dev.sortie.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.sortie.testing.OpenIdProvider;
import java.io.IOException;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console with a token in place of a key. */
@Tag("slow")
class ConsoleTokenIT extends ConsoleSession {
    private void enter(String token) {
        page.getByLabel("API key or token").fill(token);
        page.keyboard().press("Enter");
    }

    @Test
    void aLongTokenSortsAndDownloadsAndAnExpiredOneIsExplained() throws IOException {
        OpenIdProvider provider = OpenIdProvider.shared();
        button("Forget key").click();
        enter("x".repeat(7001));
        assertThat(page.locator("dialog input:invalid")).isVisible();
        enter(provider.expiredToken("dave"));
        assertThat(page.locator("dialog .problem")).containsText("expired");

        String token = provider.token("dave", each -> each.getClaims().claim("groups", "g".repeat(4700)));
        Assertions.assertThat(token).hasSizeBetween(6800, 7000);
        enter(token);
        choose("words.txt", "b\na\n");
        Assertions.assertThat(sortAndDownload()).isEqualTo("a\nb\n");
        assertThat(page.locator(".facts")).containsText("oidc:dave");
    }
}
