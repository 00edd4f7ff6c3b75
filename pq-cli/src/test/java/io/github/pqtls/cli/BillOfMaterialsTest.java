package io.github.pqtls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.cyclonedx.Version;
import org.cyclonedx.model.Bom;
import org.cyclonedx.model.BomReference;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.Dependency;
import org.cyclonedx.model.component.crypto.CryptoProperties;
import org.cyclonedx.parsers.JsonParser;
import org.junit.jupiter.api.Test;

/** The bill of materials, as CycloneDX's own library reads it. */
class BillOfMaterialsTest extends ReportFixture {
    @Test
    void itHasAllThatWasNegotiatedAndEachReferenceLeadsSomewhere() throws Exception {
        JsonObject evidence = stored();
        negotiated(evidence, true, "TLS_CHACHA20_POLY1305_SHA256", "ML-DSA-65");
        negotiated(evidence, false, "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", "RSA-2048");
        write("a.json", evidence);

        String json = run("--cyclonedx").out();

        assertThat(new JsonParser().validate(json, Version.VERSION_16)).isEmpty();
        Bom bom = new JsonParser().parse(json.getBytes(StandardCharsets.UTF_8));
        Map<String, CryptoProperties> assets = bom.getComponents().stream()
                .collect(Collectors.toMap(Component::getBomRef, Component::getCryptoProperties));
        List<String> known = new ArrayList<>(assets.keySet());
        known.add(bom.getMetadata().getComponent().getBomRef());
        bom.getServices().forEach(service -> known.add(service.getBomRef()));
        assertThat(bom.getDependencies()).map(Dependency::getRef).isSubsetOf(known);
        assertThat(bom.getDependencies())
                .filteredOn(dependency -> dependency.getDependencies() != null)
                .flatMap(Dependency::getDependencies)
                .map(Dependency::getRef)
                .isSubsetOf(known)
                .containsAll(assets.keySet().stream()
                        .filter(ref -> !ref.matches("algorithm:(RSA|ML-DSA).*"))
                        .toList());
        assertThat(bom.getCompositions())
                .hasSize(2)
                .allSatisfy(composition -> assertThat(composition.getDependencies())
                        .isNotEmpty()
                        .map(BomReference::getRef)
                        .isSubsetOf(known));

        assertThat(assets.values())
                .map(CryptoProperties::getRelatedCryptoMaterialProperties)
                .filteredOn(key -> key != null)
                .map(key -> key.getType().getName() + " " + key.getAlgorithmRef() + " " + key.getSize() + " level "
                        + assets.get(key.getAlgorithmRef())
                                .getAlgorithmProperties()
                                .getNistQuantumSecurityLevel())
                .containsExactlyInAnyOrder(
                        "public-key algorithm:RSA-2048 2048 level 0", "public-key algorithm:ML-DSA-65 null level 3");
        assertThat(assets.get("protocol:TLS 1.2").getProtocolProperties().getCipherSuites())
                .map(suite -> suite.getName() + " " + suite.getAlgorithms())
                .containsExactly("TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384 [algorithm:AES-256-GCM, algorithm:SHA-384]");
        assertThat(assets).containsKeys("algorithm:AES-256-GCM", "algorithm:ChaCha20-Poly1305", "algorithm:SHA-256");
    }

    private static void negotiated(JsonObject evidence, boolean postQuantum, String suite, String key) {
        evidence.getAsJsonArray("endpoints").asList().stream()
                .flatMap(endpoint -> endpoint.getAsJsonObject().getAsJsonArray("traffic").asList().stream())
                .map(traffic -> traffic.getAsJsonObject())
                .filter(traffic -> traffic.get("postQuantum").getAsBoolean() == postQuantum)
                .forEach(traffic -> {
                    traffic.addProperty("cipherSuite", suite);
                    traffic.addProperty("serverKey", key);
                });
    }
}
