package io.github.pqtls.cli.report;

import static io.github.pqtls.cli.report.CycloneDx.object;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The algorithms, protocols and keys that the rows used, as CycloneDX 1.6 describes them. */
final class CryptoAssets {
    /** NIST's security category for each size of ML-KEM and of ML-DSA. */
    private static final Map<String, Integer> CATEGORIES =
            Map.of("512", 1, "768", 3, "1024", 5, "44", 2, "65", 3, "87", 5);

    private static final Pattern ML_KEM = Pattern.compile("(?:MLKEM|Kyber)(512|768|1024)");
    private static final Pattern ML_DSA = Pattern.compile("ML-DSA-(44|65|87)");
    private static final Pattern SIZED_KEY = Pattern.compile("(?:RSA|EC)-(\\d{1,6})");
    private static final Pattern SUITE =
            Pattern.compile("TLS_(?:\\w+_WITH_)?(?:AES_(128|256)_(GCM|CBC)|CHACHA20_POLY1305)_SHA(256|384)?");

    /** By reference. A large fleet has a key for each endpoint, so an asset is built only when it is printed. */
    private final Map<String, Supplier<Object>> assets = new LinkedHashMap<>();

    private final Map<String, Set<String>> suitesByVersion = new TreeMap<>();

    List<Supplier<Object>> all() {
        return List.copyOf(assets.values());
    }

    /** Adds what a row used, and returns the references. */
    List<String> add(Row.Key row) {
        Row.Tls tls = row.tls();
        if (tls == null || !row.kind().negotiated()) {
            return List.of();
        }
        List<String> used = new ArrayList<>();
        // TLS 1.2 names no group when it resumes, or with a suite that is not ECDHE.
        if (!tls.group().equals("none")) {
            used.add(algorithm(tls.group(), keyExchange(tls.group(), row.kind() == Kind.POST_QUANTUM)));
        }
        used.add(protocol(tls.version()));
        if (!tls.cipherSuite().equals(Row.UNKNOWN)) {
            suitesOf(tls.version()).add(tls.cipherSuite());
            used.addAll(algorithmsOf(tls.cipherSuite()));
        }
        if (tls.keyIsNamed()) {
            used.add(serverKey(row.endpoint(), tls.serverKey()));
        }
        return used;
    }

    private static Map<String, Object> keyExchange(String group, boolean postQuantum) {
        Matcher kem = ML_KEM.matcher(group);
        if (!postQuantum) {
            return object("primitive", "key-agree", "nistQuantumSecurityLevel", 0);
        }
        return kem.find() ? sized(kem.start() == 0 ? "kem" : "combiner", kem.group(1)) : object("primitive", "unknown");
    }

    private static Map<String, Object> sized(String primitive, String size) {
        return object(
                "primitive", primitive,
                "parameterSetIdentifier", size,
                "nistQuantumSecurityLevel", Objects.requireNonNull(CATEGORIES.get(size)));
    }

    private String protocol(String version) {
        return asset("protocol:" + version, version, "protocol", () -> {
            Map<String, Object> facts = object("type", "tls", "version", version.replace("TLS ", ""));
            List<Map<String, Object>> suites = suitesOf(version).stream()
                    .map(suite -> object("name", suite, "algorithms", algorithmsOf(suite)))
                    .toList();
            if (!suites.isEmpty()) {
                facts.put("cipherSuites", suites);
            }
            return facts;
        });
    }

    private Set<String> suitesOf(String version) {
        return suitesByVersion.computeIfAbsent(version, unused -> new TreeSet<>());
    }

    /** The cipher and the hash. A suite's key exchange and signature are assets already. */
    private List<String> algorithmsOf(String suite) {
        Matcher parts = SUITE.matcher(suite);
        if (!parts.matches()) {
            return List.of();
        }
        String bits = parts.group(1);
        boolean gcm = "GCM".equals(parts.group(2));
        String cipher = bits == null
                ? algorithm("ChaCha20-Poly1305", object("primitive", "ae"))
                : algorithm(
                        "AES-" + bits + "-" + parts.group(2),
                        object(
                                "primitive", gcm ? "ae" : "block-cipher",
                                "parameterSetIdentifier", bits,
                                "mode", gcm ? "gcm" : "cbc",
                                "nistQuantumSecurityLevel", bits.equals("128") ? 1 : 5));
        String hash = "SHA-" + Objects.requireNonNullElse(parts.group(3), "1");
        return List.of(cipher, algorithm(hash, object("primitive", "hash")));
    }

    /** The evidence has the kind of each key and not the key, so an endpoint's keys of one kind are one asset. */
    private String serverKey(String endpoint, String kind) {
        Matcher mlDsa = ML_DSA.matcher(kind);
        Matcher sized = SIZED_KEY.matcher(kind);
        Map<String, Object> signature = mlDsa.matches()
                ? sized("signature", mlDsa.group(1))
                : object("primitive", "signature", "nistQuantumSecurityLevel", 0);
        Integer bits = sized.matches() ? Integer.valueOf(sized.group(1)) : null;
        if (bits != null) {
            signature.put("parameterSetIdentifier", bits.toString());
        }
        String algorithm = algorithm(kind, signature);
        return asset("key:" + kind + ":" + endpoint, kind + " key of " + endpoint, "related-crypto-material", () -> {
            Map<String, Object> facts = object("type", "public-key", "algorithmRef", algorithm);
            if (bits != null) {
                facts.put("size", bits);
            }
            return facts;
        });
    }

    private String algorithm(String name, Map<String, Object> facts) {
        return asset("algorithm:" + name, name, "algorithm", () -> facts);
    }

    private String asset(String reference, String name, String type, Supplier<Object> facts) {
        assets.putIfAbsent(
                reference,
                () -> object(
                        "type",
                        "cryptographic-asset",
                        "bom-ref",
                        reference,
                        "name",
                        name,
                        "cryptoProperties",
                        object(
                                "assetType",
                                type,
                                type.replace("-crypto-material", "CryptoMaterial") + "Properties",
                                facts.get())));
        return reference;
    }
}
