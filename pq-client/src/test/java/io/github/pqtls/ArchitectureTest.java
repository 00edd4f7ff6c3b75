package io.github.pqtls;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String INTERNAL = "io.github.pqtls.internal.";
    private static final JavaClasses CLIENT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit"))
            .importPackages("io.github.pqtls");

    /** What each package may use, besides those at the bottom. */
    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("client", "guard policy crt connect http2 http net config pool engine tls gate"),
            Map.entry("guard", "policy evidence config"),
            Map.entry("policy", "evidence config engine tls gate"),
            Map.entry("evidence", "config"),
            Map.entry("crt", "connect http net engine tls gate"),
            Map.entry("connect", "http2 http net config engine tls gate"),
            Map.entry("http2", "http net pool"),
            Map.entry("http", "net config pool"),
            Map.entry("net", "config gate"),
            Map.entry("config", "pool tls"),
            Map.entry("engine", "tls"),
            Map.entry("tls", "gate"),
            Map.entry("gate", ""),
            Map.entry("pool", ""));

    private static final List<String> BOTTOM = List.of("restore", "concurrent", "text", "address", "agent");

    @Test
    void eachLayerUsesOnlyThoseBelowIt() {
        for (JavaClass type : CLIENT.that(resideInAPackage(INTERNAL + "*"))) {
            String own = type.getPackageName().substring(INTERNAL.length());
            assertThat(MAY_USE.containsKey(own) || BOTTOM.contains(own))
                    .as("%s has a layer", type)
                    .isTrue();
            assertThat(type.getDirectDependenciesFromSelf())
                    .map(dependency ->
                            dependency.getTargetClass().getBaseComponentType().getPackageName())
                    .filteredOn(name -> name.startsWith(INTERNAL))
                    .map(name -> name.substring(INTERNAL.length()))
                    .as("what %s uses", type)
                    .isSubsetOf((own + " " + String.join(" ", BOTTOM) + " " + MAY_USE.getOrDefault(own, ""))
                            .split(" ", -1));
        }
        slices().matching(INTERNAL + "(*)").should().beFreeOfCycles().check(CLIENT);
    }

    /** The released jars call that one by name. */
    @Test
    void onlyTheVersionCheckLiesLoose() {
        assertThat(CLIENT.that(resideInAPackage("io.github.pqtls.internal")))
                .map(JavaClass::getSimpleName)
                .containsOnly("OurJars", "package-info");
    }

    /** The other libraries are read as text, since they are built later. */
    @Test
    void inEveryLibraryOnlyThePolicyDecidesAndOnlyDescriptorsNameEngines() throws IOException {
        Map<String, String> onlyIn = Map.of(
                "SHARED\\s*[.:]+(?!snapshot|acquire|release)\\w+", "/policy/",
                "[pP]references(\\(\\))?\\s*\\.(forEndpoint|ruleFor)", "/policy/",
                "[lL]istener\\.accept\\(\\w", "/policy/",
                "TlsEngine\\.[A-Z]|\\b(BORINGSSL|BOUNCY_CASTLE)\\b", "Descriptor.java");
        for (String module : List.of("pq-client", "pq-tuning", "pq-jsse", "pq-spring-boot-starter")) {
            try (Stream<Path> files = Files.walk(Path.of("..", module, "src/main/java"))) {
                for (Path file : files.filter(Files::isRegularFile)
                        .filter(it -> !it.endsWith("TlsEngine.java"))
                        .toList()) {
                    String code = Files.readString(file).replaceAll("(?s)/\\*.*?\\*/", "");
                    onlyIn.forEach((pattern, place) -> assertThat(
                                    file.toUri().toString().contains(place) ? "" : code)
                            .as("%s", file)
                            .doesNotContainPattern(pattern));
                }
            }
        }
    }

    @Test
    void eachLibraryStaysInItsPlaceSoThatItCanBeLeftOut() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "crt")
                .and()
                .doNotHaveSimpleName("CrtLibrary")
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
                .haveNameNotMatching(
                        ".*\\.(BoringSsl\\w*|NativeBuffers|OpaqueKeySigner|ResponseParser|http2.Codec|http2.Request)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..io.netty..")
                .check(CLIENT);
    }

    @Test
    void theTlsCoreThePolicyAndTheEvidenceKnowNothingOfSocketsOrTheSdk() {
        noClasses()
                .that()
                .resideInAnyPackage(INTERNAL + "tls", INTERNAL + "gate", INTERNAL + "policy", INTERNAL + "evidence")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("software.amazon..", "java.nio.channels..", "..io.netty.channel..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(PqPolicyException.class)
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
