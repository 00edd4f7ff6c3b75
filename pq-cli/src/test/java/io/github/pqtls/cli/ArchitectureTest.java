package io.github.pqtls.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.pqtls.internal.evidence.ProcessRecord;
import io.github.pqtls.internal.http.RequestHead;
import io.github.pqtls.internal.policy.Policy;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLI = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.github.pqtls.cli");

    @Test
    void onlyOneClassDrivesTheClientsConnections() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Handshakes")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                        "..internal.client",
                        "..internal.connect",
                        "..internal.crt",
                        "..internal.http",
                        "..internal.pool",
                        "..tuning.internal",
                        "..testkit.internal.."))
                .check(CLI);
    }

    @Test
    void theProbeSendsNoRequestAndLeavesNoEvidence() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(RequestHead.class, Policy.class)
                .orShould()
                .accessField(ProcessRecord.class, "SHARED")
                .check(CLI);
    }
}
