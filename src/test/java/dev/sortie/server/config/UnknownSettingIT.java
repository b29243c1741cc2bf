package dev.sortie.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Lines;
import dev.sortie.testing.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class UnknownSettingIT {
    @Test
    void allMisspeltSettingsAreNamedBeforeAnythingIsOpened(@TempDir Path directory) throws Exception {
        Path secrets = Files.createDirectory(directory.resolve("secrets"));
        Files.writeString(secrets.resolve("sortie.cluster.secert"), Lines.SECRET);
        Path yaml = Files.writeString(directory.resolve("more.yaml"), "sortie:\n  job-tll: 1h\n");
        try (Service refused = Service.prepare("--sortie.disk-qouta=" + Lines.SECRET)
                .with("spring.config.import", "configtree:" + secrets + "/,file:" + yaml)
                .withVariable("SORTIE_API_KEY_ALICE", Lines.SECRET + "-of-alice")
                .withVariable("SORTIE_SERVICE_HOST", "192.0.2.1")) {
            assertThat(refused.launch().waitFor(Duration.ofMinutes(1))).isTrue();

            assertThat(refused.log())
                    .contains(
                            "sortie.disk-qouta, on the command line, is not a setting. The nearest is sortie.disk-quota.")
                    .contains("The nearest is SORTIE_API_KEYS_NAME.")
                    .containsPattern("sortie.cluster.secert, in .*secrets.* The nearest is sortie.cluster.secret.")
                    .containsPattern("sortie.job-tll, in .*more.yaml.* The nearest is sortie.job-ttl.")
                    .doesNotContain("\tat ", "Tomcat", "SERVICE_HOST", Lines.SECRET);
            assertThat(refused.data()).doesNotExist();
        }
    }
}
