package io.github.pqtls.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    @Test
    void theFacadeIsTheOnlyInternalPackageThatIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("io.github.pqtls..internal..")
                        .and(resideOutsideOfPackage("io.github.pqtls.internal.facade")))
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.github.pqtls.cli"));
    }

    /** The compiler copies a constant's value, so ArchUnit cannot see where it came from. */
    @Test
    void noConstantIsTakenFromBehindTheFacade() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(Files.readAllLines(file))
                            .filteredOn(line -> line.matches(".*\\bpqtls[\\w.]*\\.internal\\.(?!facade\\.).*"))
                            .as("%s", file)
                            .isEmpty());
        }
    }
}
