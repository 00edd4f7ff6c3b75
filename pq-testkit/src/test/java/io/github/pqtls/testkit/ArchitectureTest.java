package io.github.pqtls.testkit;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.pqtls.testkit.internal.log.EndpointLog;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String API = "io.github.pqtls.testkit";
    private static final String INTERNALS = API + ".internal..";
    private static final JavaClasses TESTKIT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(API);

    /** The public types that the internals implement or are given. */
    private static final DescribedPredicate<JavaClass> PLAIN = belongToAnyOf(
                    EndpointCounts.class, KeyType.class, ServerConnection.class, TestExchange.class, TestHandler.class)
            .onResultOf(JavaClass::getBaseComponentType);

    @Test
    void theInternalsUseOnlyPublicTypesThatDoNotLeadBackToThem() {
        noClasses()
                .that(resideInAPackage(INTERNALS).or(PLAIN))
                .should()
                .dependOnClassesThat(resideInAPackage(API).and(DescribedPredicate.not(PLAIN)))
                .check(TESTKIT);
        noClasses()
                .that(PLAIN)
                .should()
                .dependOnClassesThat(resideInAPackage(INTERNALS))
                .check(TESTKIT);
    }

    @Test
    void theInternalPackagesFormNoCycle() {
        slices().matching(API + ".(**)").should().beFreeOfCycles().check(TESTKIT);
    }

    @Test
    void theLoggerKeepsTheNameThatUsersConfigure() {
        assertThat(EndpointLog.LOG.getName()).isEqualTo(TestEndpoint.class.getName());
    }
}
