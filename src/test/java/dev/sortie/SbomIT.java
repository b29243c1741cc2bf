package dev.sortie;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SbomIT {
    @Test
    void theJarListsItsLibrariesAndNoneOfTheTests() throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Service.JAR);
                Stream<Path> libraries = Files.list(jar.getPath("BOOT-INF/lib"))) {
            JsonNode sbom =
                    JsonMapper.shared().readTree(Files.readAllBytes(jar.getPath("META-INF/sbom/application.cdx.json")));
            List<String> listed = sbom.get("components")
                    .valueStream()
                    .map(each -> each.get("name").asString() + "-"
                            + each.get("version").asString() + ".jar")
                    .toList();

            assertThat(sbom.get("bomFormat").asString()).isEqualTo("CycloneDX");
            assertThat(listed).noneMatch(name -> name.matches(".*(junit|duckdb|playwright|authorization-server).*"));
            // Boot's plugin adds its own tools, which are no dependency.
            assertThat(libraries.map(library -> library.getFileName().toString()))
                    .filteredOn(name -> !name.startsWith("spring-boot-jarmode-tools"))
                    .isNotEmpty()
                    .isSubsetOf(listed);
        }
    }

    @Test
    void theServiceDoesNotShowIt() {
        Service.shared().client().get("/actuator/sbom/application").expect(404);
    }
}
