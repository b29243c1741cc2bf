package dev.sortie;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The top-level packages are layers, and each uses only those before it. */
class ArchitectureTest {
    private static final List<String> ORDER =
            List.of("runtime", "io", "record", "engine", "job", "cluster", "server", "client", "cli");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sortie");

    private static String[] packages(int from, int to) {
        return ORDER.subList(from, to).stream()
                .map(name -> "dev.sortie." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void everyPackageHasItsPlace() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.sortie")
                .should()
                .resideInAnyPackage(packages(0, ORDER.size()))
                .check(PRODUCT);
    }

    @Test
    void noPackageUsesALaterOne() {
        for (int end = 1; end < ORDER.size(); end++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(0, end))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(end, ORDER.size()))
                    .check(PRODUCT);
        }
    }

    @Test
    void thePackagesBelowTheServerFormNoCycle() {
        slices().matching("dev.sortie.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT.that(resideInAnyPackage(packages(0, ORDER.indexOf("server")))));
    }

    @Test
    void theEngineAndJobsKnowNoFramework() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(0, ORDER.indexOf("job") + 1))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..",
                        "jakarta.servlet..",
                        "org.apache.catalina..",
                        "com.hazelcast..",
                        "io.microraft..")
                .check(PRODUCT);
    }
}
