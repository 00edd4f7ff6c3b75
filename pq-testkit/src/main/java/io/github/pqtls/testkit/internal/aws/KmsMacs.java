package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Kms.cryptographic;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The KMS operations on HMAC keys. */
final class KmsMacs {
    private final KmsStore store;

    KmsMacs(KmsStore store) {
        this.store = store;
    }

    Map<String, Operation> operations() {
        return Map.of(
                "GenerateMac", cryptographic(this::generate, "KeyId", "Message", "MacAlgorithm"),
                "VerifyMac", cryptographic(this::verify, "KeyId", "Message", "MacAlgorithm", "Mac"));
    }

    private Output generate(Input in) {
        KmsKey key = store.keyOrAlias(in, "KeyId");
        return answer(key, in).with("Mac", mac(key, in));
    }

    private Output verify(Input in) {
        KmsKey key = store.keyOrAlias(in, "KeyId");
        if (!MessageDigest.isEqual(in.blob("Mac", 1, 6144), mac(key, in))) {
            throw new AwsException("KMSInvalidMacException", "The MAC is not that of this message under " + key.arn);
        }
        return answer(key, in).with("MacValid", true);
    }

    private static byte[] mac(KmsKey key, Input in) {
        byte[] message = in.blob("Message", 1, 4096);
        byte[] material = key.material(KeySpec.Usage.GENERATE_VERIFY_MAC, algorithm(in));
        try {
            Mac mac = Mac.getInstance("HmacSHA" + key.spec.size);
            mac.init(new SecretKeySpec(material, mac.getAlgorithm()));
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Output answer(KmsKey key, Input in) {
        return new Output().with("KeyId", key.arn).with("MacAlgorithm", algorithm(in));
    }

    private static String algorithm(Input in) {
        return in.string("MacAlgorithm", 1, 64);
    }
}
