package dev.sortie.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class QuotaSettingsTest {
    private static Map<String, Long> read(PropertySource<?> source) {
        ConfigurableEnvironment environment = new AbstractEnvironment() {};
        environment.getPropertySources().addFirst(source);
        UnknownSettingGuard.check(environment, KnownSetting.all());
        return QuotaSettings.read(environment, new Callers(() -> Set.of("bob", "team.c"), true, false));
    }

    private static Map<String, Long> read(String... options) {
        return read(new SimpleCommandLinePropertySource(options));
    }

    @Test
    void aNameMayHaveDotsAndAColon() {
        assertThat(read(
                        "--sortie.callers.team.c.disk-quota=1KB",
                        "--sortie.callers[oidc:a.b@example.com].disk-quota=7"))
                .isEqualTo(Map.of("team.c", 1024L, "oidc:a.b@example.com", 7L));
        assertThat(read(new SystemEnvironmentPropertySource(
                        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                        Map.of("SORTIE_CALLERS_TEAM_C_DISK_QUOTA", "1KB", "SORTIE_CALLERS_BOB_DISKQUOTA", "2KB"))))
                .isEqualTo(Map.of("team.c", 1024L, "bob", 2048L));
    }

    @Test
    void aQuotaThatWouldNotApplyIsRefused() {
        assertThatThrownBy(() -> read("--sortie.callers.bbo.disk-quota=1KB"))
                .hasMessageContaining("not in sortie.api-keys");
        assertThatThrownBy(() -> read("--sortie.callers.oidc:ann.disk-quota=1KB"))
                .hasMessageContaining("in brackets");
        assertThatThrownBy(() -> read("--sortie.callers.bob.disk-quota=-1")).hasMessageContaining("must be a size");
    }
}
