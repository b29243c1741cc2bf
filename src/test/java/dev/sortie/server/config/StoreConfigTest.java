package dev.sortie.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sortie.job.store.Stores;
import dev.sortie.runtime.metrics.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The settings of stores. Opening a store in S3 makes no request, and none is used here. */
class StoreConfigTest {
    @TempDir
    Path home;

    /** {@code settings} are separated by spaces, and lack the prefix {@code --sortie.stores.}. */
    private static StandardEnvironment environment(String settings, Map<String, Object> variables) {
        StandardEnvironment environment = new StandardEnvironment();
        MutablePropertySources sources = environment.getPropertySources();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        sources.replace(name, new SystemEnvironmentPropertySource(name, variables));
        sources.addFirst(new SimpleCommandLinePropertySource(
                settings.replaceAll("(^| )", "$1--sortie.stores.").split(" ")));
        return environment;
    }

    private Stores open(String settings, String... names) throws IOException {
        return open(settings, new Callers(() -> Set.of(names), false, false));
    }

    private Stores open(String settings, Callers callers) throws IOException {
        Path data = Files.createDirectories(home.resolve("data/inner")).getParent();
        return StoreConfig.open(
                environment(settings.replace("HOME", home.toString()), Map.of()),
                List.of(data.toString()),
                callers,
                new Metrics());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            my_lake.url=s3://b                         | sortie.stores.my_lake has a bad name
            lake=s3://b                                | sortie.stores.NAME.KEY=VALUE
            a.region=r                                 | sortie.stores.a.url must be
            a.url=https://b                            | sortie.stores.a.url must be
            a.url=s3://id:SECRET@b/p                   | sortie.stores.a.url must be
            a.url=s3://b/p/../q                        | sortie.stores.a.url must be
            a.url=s3://b//p                            | sortie.stores.a.url must be
            a.url=file:relative                        | sortie.stores.a.url must be
            a.url=file:HOME/missing                    | which is not a directory
            a.url=file:HOME                            | overlaps the data directory
            a.url=file:HOME/data/inner                 | overlaps the data directory
            a.url=file:HOME a.secret-key=SECRET        | a.secret-key is only for
            a.url=s3://b a.secret-key=SECRET           | Set both
            a.url=s3://b a.access-key=SECRET           | Set both
            a.url=s3://b a.secret=SECRET               | sortie.stores.a.secret is not known
            a.url=s3://b a.secret-key:SECRET           | A setting under sortie.stores is not known
            a.url=s3://b a.path-style=SECRET           | must be true or false
            a.url=s3://b a.region=SECRET/              | must be a name
            a.url=s3://b a.endpoint=localhost:9000     | a.endpoint must be
            a.url=s3://b a.endpoint=http://id:SECRET@h | a.endpoint must be
            a.url=s3://b a.readers=ann,SECRET          | a.readers has a name that is not in sortie.api-keys
            a.url=s3://b a.readers=oidc:SECRET         | sortie.oidc.issuer is not set
            a.url=s3://b a.readers=ann*                | a.readers has a bad name
            a.url=s3://b a.writers[0]=bob              | a.writers has a name that is not in sortie.api-keys
            """)
    void aBadSettingIsNamedAndNoSecretIsQuoted(String settings, String message) {
        assertThatThrownBy(() -> open(settings, "ann"))
                .isInstanceOf(BadSettingException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("SECRET")
                .hasNoCause();
    }

    @Test
    void aStoreIsOpenToAllOnlyWithoutApiKeys() throws IOException {
        assertThat(open("a.url=s3://b/p/").byName().get("a").mayWrite("")).isTrue();
        assertThat(open("a.url=s3://b", "ann").visibleTo("ann")).isEmpty();
        Stores.Entry readOnly = open("a.url=s3://b a.writers=").byName().get("a");
        assertThat(readOnly.mayRead("")).isTrue();
        assertThat(readOnly.mayWrite("")).isFalse();
    }

    @Test
    void variablesSetEveryKeyAndArgumentsOverrideThem() {
        Map<String, Object> variables = Map.of(
                "SORTIE_STORES_MY_LAKE_URL", "s3://b",
                "SORTIE_STORES_MY_LAKE_ACCESS_KEY", "id",
                "SORTIE_STORES_MY_LAKE_SECRETKEY", "secret",
                "SORTIE_STORES_MY_LAKE_PATH_STYLE", "true",
                "SORTIE_STORES_MY_LAKE_ENDPOINT", "",
                "SORTIE_STORES_MY_LAKE_READERS", "ann, bob",
                "SORTIE_STORES_MY_LAKE_WRITERS", "ann,bob");

        Map<String, StoreSettings> stores =
                StoreSettings.byName(environment("my-lake.path-style=false my-lake.writers[0]=bob", variables));

        assertThat(stores).containsOnlyKeys("my-lake");
        StoreSettings lake = stores.get("my-lake");
        assertThat(List.of("url", "access-key", "secret-key", "path-style", "endpoint"))
                .map(lake::text)
                .containsExactly("s3://b", "id", "secret", "false", null);
        assertThat(lake.list("readers")).containsExactly("ann", "bob");
        assertThat(lake.list("writers")).containsExactly("bob");
    }

    @Test
    void aStoreMayNameCallersThatComeLater() throws IOException {
        Callers onlyTokens = new Callers(() -> Set.of(), true, true);
        assertThat(open("a.url=s3://b", onlyTokens).visibleTo("oidc:ann")).isEmpty();
        Stores stores = open("a.url=s3://b a.readers=oidc:ann,bob", onlyTokens);
        assertThat(List.of("oidc:ann", "bob", "ann"))
                .map(stores.byName().get("a")::mayRead)
                .containsExactly(true, true, false);
        assertThatThrownBy(() -> open("a.url=s3://b a.readers=bob", new Callers(() -> Set.of(), false, true)))
                .hasMessageContaining("not in sortie.api-keys");
    }
}
