package dev.sortie.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class UnknownSettingGuardTest {
    private static final List<KnownSetting> KNOWN = KnownSetting.all();

    /** Stands for settings that are added later. */
    @ConfigurationProperties("sortie.pools")
    record Pools(Map<String, Pool> named, Pool spare) {}

    record Pool(Integer maxSize) {}

    /** A setting is an option if it starts with {@code --}, and otherwise a variable. */
    private static ConfigurableEnvironment environment(String setting) {
        ConfigurableEnvironment environment = new AbstractEnvironment() {};
        String[] parts = setting.split("=", 2);
        environment
                .getPropertySources()
                .addFirst(
                        setting.startsWith("--")
                                ? new SimpleCommandLinePropertySource(setting)
                                : new SystemEnvironmentPropertySource(
                                        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                                        Map.of(parts[0], parts.length > 1 ? parts[1] : "")));
        return environment;
    }

    private static void check(String setting) {
        UnknownSettingGuard.check(environment(setting), KNOWN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --sortie.disk-qouta=confidential              | sortie.disk-qouta         | sortie.disk-quota
            --sortie.disk.quota=1GB                       | sortie.disk.quota         | sortie.disk-quota
            --sortie.quota=1GB                            | sortie.quota              | sortie.disk-quota
            --SORTIE_MEMORY=1GB                           | SORTIE_MEMORY             | sortie.memory
            --sortie.memory[0]=1GB                        | sortie.memory[0]          | sortie.memory
            --sortie.cluster.secrt=confidential           | sortie.cluster.secrt      | sortie.cluster.secret
            --sortie.cluster.secret:confidential          | sortie.cluster.secret:*   | sortie.cluster.secret
            --sortie.cluster.secret.confidential          | sortie.cluster.secret.*   | sortie.cluster.secret
            --sortie.cluster.secretconfidential           | sortie.cluster.*          | sortie.cluster.secret
            --sortie.api-key.alice=confidential           | sortie.api-key.*          | sortie.api-keys.NAME
            --sortie.api-key:confidential-of-alice        | sortie.api-key:*          | sortie.api-keys.NAME
            --sortie.stores.lake.secret-kye=confidential  | sortie.stores.*.secret-kye | sortie.stores.NAME.secret-key
            --sortie.alow-anonymous                       | sortie.alow-anonymous     | sortie.allow-anonymous
            SORTIE_MEMROY=confidential                    | SORTIE_MEMROY             | SORTIE_MEMORY
            SORTIE_MIN_RATEGRACE=1s                       | SORTIE_MIN_RATEGRACE      | SORTIE_MIN_RATE_GRACE
            SORTIE_API_KEY_ALICE=confidential             | SORTIE_API_KEY_*          | SORTIE_API_KEYS_NAME
            SORTIE_CLUSTER_PEERS_PORT=5801                | SORTIE_CLUSTER_PEERS_PORT | SORTIE_CLUSTER_PEER_PORT
            """)
    void anUnknownSettingIsRefusedWithTheNearest(String setting, String quoted, String nearest) {
        String place = setting.startsWith("--") ? "on the command line" : "in the environment";
        assertThatThrownBy(() -> check(setting))
                .isInstanceOf(BadSettingException.class)
                .hasMessage("%s, %s, is not a setting. The nearest is %s.", quoted, place, nearest);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--sortie.confidential-of-alice",
                "--sortie.stores.lake.secret-key:confidential",
                "SORTIE_KEY_CONFIDENTIAL"
            })
    void aSecretInANameIsNotPrinted(String setting) {
        assertThat(catchThrowable(() -> check(setting)).getMessage())
                .contains("*")
                .doesNotContainIgnoringCase("confid");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--sortie.diskQuota=1GB",
                "--sortie.disk_quota=1GB",
                "--sortie.data-dirs[1]=b",
                "--sortie.api-keys.a.b=k",
                "--sortie.stores.my-lake.readers[0]=a",
                "--sortie.launcher=1",
                "SORTIE_DISKQUOTA=1GB",
                "SORTIE_DATA_DIRS_0=a",
                "SORTIE_APIKEYS_TEAM_A=k",
                "SORTIE_STORES_MY_LAKE_SECRETKEY=k",
                "sortie.min-rate=1KB",
                "SORTIE_PORT=tcp://10.0.0.1:8080",
                "SORTIE_SERVICE_HOST=10.0.0.1",
                "SORTIE_SERVICE_PORT=8080",
                "SORTIE_SERVICE_PORT_HTTP=8080",
                "SORTIE_PORT_8080_TCP=tcp://10.0.0.1:8080",
                "SORTIE_PORT_8080_TCP_ADDR=10.0.0.1",
                "SORTIE_PORT_8080_TCP_PORT=8080",
                "SORTIE_PORT_53_UDP_PROTO=udp",
                "SORTIE_HEADLESS_SERVICE_HOST=10.0.0.2",
                "SORTIE_TEAM_A_PORT=tcp://10.0.0.2:80",
                "SORTIE_TEAM_A_SERVICE_PORT_HTTP_API=80"
            })
    void otherSpellingsAndTheVariablesOfKubernetesPass(String setting) {
        assertThat(catchThrowable(() -> check(setting))).isNull();
    }

    /** Spring's binder is the oracle: a spelling passes if and only if it has an effect. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--sortie.pools.named.a.max-size", "--sortie.pools.named.a.maxSize", "--sortie.pools.named.a.max.size",
                "--sortie.pools.named.a.b.max-size", "--sortie.pools.named[oidc:a.b].max-size",
                        "--sortie.pools.named.max-size",
                "--sortie.pools.spare.max_size", "--sortie.pools.spare.size", "SORTIE_POOLS_NAMED_A_MAX_SIZE",
                "SORTIE_POOLS_NAMED_A_MAXSIZE", "SORTIE_POOLS_NAMED_A_B_MAX_SIZE", "SORTIE_POOLS_SPARE_MAX_SIZE"
            })
    void theSettingsOfARecordAreThoseThatSpringBinds(String name) {
        ConfigurableEnvironment environment = environment(name + "=77");
        List<Pools> bound = new ArrayList<>();
        catchThrowable(
                () -> Binder.get(environment).bind("sortie.pools", Pools.class).ifBound(bound::add));

        Throwable refusal = catchThrowable(() -> UnknownSettingGuard.check(environment, KnownSetting.of(Pools.class)));
        assertThat(refusal == null).as("passes").isEqualTo(bound.toString().contains("77"));
    }

    @Test
    void everyVariableAndOptionOfTheManualAndTheDeploymentsPasses() throws IOException {
        Pattern setting = Pattern.compile("\\bSORTIE_[A-Z0-9_]*[A-Z0-9]\\b|--sortie\\.[a-z][\\w.-]*(?==)");
        Set<String> names = new TreeSet<>();
        for (String root : List.of("README.md", "Dockerfile", "docker-compose.yml", "docs", "helm")) {
            try (Stream<Path> files = Files.walk(Path.of(root))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String text = Files.readString(file, StandardCharsets.ISO_8859_1);
                    setting.matcher(text).results().map(MatchResult::group).forEach(names::add);
                }
            }
        }
        assertThat(names).contains("SORTIE_DATA_DIRS", "--sortie.memory").allSatisfy(UnknownSettingGuardTest::check);
    }
}
