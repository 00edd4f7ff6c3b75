package io.github.pqtls;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.security.Security;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String INTERNAL = "io.github.pqtls.internal.";
    private static final JavaClasses CLIENT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("io.github.pqtls");

    @Test
    void eachLayerUsesOnlyThoseBelowIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("facade")
                .definedBy(INTERNAL + "facade")
                .layer("client")
                .definedBy(INTERNAL + "client")
                .layer("guard")
                .definedBy(INTERNAL + "guard")
                .layer("evidence")
                .definedBy(INTERNAL + "evidence")
                .layer("crt")
                .definedBy(INTERNAL + "crt")
                .layer("connect")
                .definedBy(INTERNAL + "connect")
                .layer("tls")
                .definedBy(INTERNAL + "tls")
                .layer("http")
                .definedBy(INTERNAL + "http")
                .layer("net")
                .definedBy(INTERNAL + "net")
                .layer("gate")
                .definedBy(INTERNAL + "gate")
                .layer("config")
                .definedBy(INTERNAL + "config")
                .layer("pool")
                .definedBy(INTERNAL + "pool")
                .whereLayer("facade")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("client")
                .mayOnlyBeAccessedByLayers("facade")
                .whereLayer("guard")
                .mayOnlyAccessLayers("evidence", "config")
                .whereLayer("evidence")
                .mayOnlyAccessLayers("config")
                .whereLayer("crt")
                .mayOnlyAccessLayers("connect", "http", "net", "tls", "gate")
                .whereLayer("connect")
                .mayOnlyAccessLayers("http", "net", "tls", "gate", "config")
                .whereLayer("http")
                .mayOnlyAccessLayers("net", "config", "pool")
                .whereLayer("net")
                .mayOnlyAccessLayers("config")
                .whereLayer("config")
                .mayOnlyAccessLayers("pool", "tls")
                .whereLayer("tls")
                .mayOnlyAccessLayers("gate")
                .whereLayer("gate")
                .mayNotAccessAnyLayer()
                .whereLayer("pool")
                .mayNotAccessAnyLayer()
                .check(CLIENT);
    }

    @Test
    void theFacadeShowsNoOtherInternalType() {
        List<JavaClass> facade = CLIENT.stream()
                .filter(type -> type.getPackageName().equals(INTERNAL + "facade"))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();
        Stream<JavaClass> inSignatures = facade.stream()
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream());
        Stream<JavaClass> inherited = facade.stream().flatMap(type -> type.getAllClassesSelfIsAssignableTo().stream());

        assertThat(Stream.concat(inSignatures, inherited).map(JavaClass::getName))
                .filteredOn(name -> name.startsWith(INTERNAL))
                .isNotEmpty()
                .allMatch(name -> name.startsWith(INTERNAL + "facade."));
    }

    @Test
    void eachLibraryStaysInItsPlaceSoThatItCanBeLeftOut() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "crt")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("software.amazon.awssdk.crt..")
                .check(CLIENT);
        noClasses()
                .that()
                .doNotHaveSimpleName("BouncyCastle")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.bouncycastle..")
                .check(CLIENT);
        noClasses()
                .that()
                .doNotHaveSimpleName("CracHooks")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.crac..")
                .check(CLIENT);
        noClasses()
                .that()
                .doNotHaveSimpleName("SpringCheck")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(CLIENT);
        noClasses()
                .that()
                .doNotHaveSimpleName("PqMeterBinder")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.micrometer..")
                .check(CLIENT);
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(BoringSsl|OpaqueKeySigner|ResponseParser)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..io.netty..")
                .check(CLIENT);
    }

    @Test
    void theTlsCoreAndTheEvidenceKnowNothingOfSocketsOrTheSdk() {
        noClasses()
                .that()
                .resideInAnyPackage(INTERNAL + "tls", INTERNAL + "gate", INTERNAL + "evidence")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("software.amazon..", "java.nio.channels..", "..io.netty.channel..")
                .check(CLIENT);
    }

    @Test
    void theGateHasNoCryptographyAndNothingChangesTheJvm() {
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + "gate")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.security..", "javax.crypto..")
                .check(CLIENT);
        noClasses()
                .should()
                .callMethod(System.class, "setProperty", String.class, String.class)
                .orShould()
                .callMethodWhere(DescribedPredicate.describe(
                        "it changes the JVM's security settings",
                        call -> call.getTargetOwner().isEquivalentTo(Security.class)
                                && !call.getName().startsWith("get")))
                .check(CLIENT);
    }

    @Test
    void whatIsPublicIsPinnedBecauseItIsPromised() {
        assertThat(CLIENT.stream()
                        .filter(type -> !type.getPackageName().contains(".internal") && type.isTopLevelClass())
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder(
                        "Authentication",
                        "CertificateAlgorithm",
                        "CipherPreference",
                        "Handshake",
                        "NamedGroup",
                        "PoolTuner",
                        "PqAsyncHttpClient",
                        "PqClient",
                        "PqClientBuilder",
                        "PqEvidence",
                        "PqHttpClient",
                        "PqMeterBinder",
                        "PqMetric",
                        "PqPolicyException",
                        "PqSdkAsyncHttpService",
                        "PqSdkHttpService",
                        "PqStats",
                        "ProxyConfiguration",
                        "TlsEngine",
                        "TlsVersion");
    }
}
