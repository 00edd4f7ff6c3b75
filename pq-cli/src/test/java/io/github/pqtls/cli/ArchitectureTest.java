package io.github.pqtls.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.pqtls.internal.evidence.ProcessRecord;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** So the probe cannot send a request, and its handshakes stay out of the evidence. */
    @Test
    void connectionsAreMadeOnlyThroughTheFacade() {
        noClasses()
                .should()
                .dependOnClassesThat(
                        resideInAPackage("io.github.pqtls..internal..")
                                .and(
                                        DescribedPredicate.not(
                                                nameMatching(
                                                        "io.github.pqtls.internal.((facade|address|text|engine)[.].*|net.Route|gate.Reason.*|policy.EngineSelection"
                                                                + "|config.(Proxy|ProxyRules|Values)|tls.(Certificates|EngineConfig|Trust)|evidence.(Escape|EvidenceFile|EvidenceFormat|GuardPresence|Names|ProcessRecord|Version))"))))
                .orShould()
                .accessField(ProcessRecord.class, "SHARED")
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.github.pqtls.cli"));
    }
}
