package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.aws.Kms.cryptographic;

import java.security.KeyPair;
import java.util.Map;

/** The KMS operations on signing keys. */
final class KmsSigning {
    private final KmsStore store;

    KmsSigning(KmsStore store) {
        this.store = store;
    }

    Map<String, Operation> operations() {
        return Map.of(
                "Sign",
                cryptographic(this::sign, "KeyId", "Message", "MessageType", "SigningAlgorithm"),
                "Verify",
                cryptographic(this::verify, "KeyId", "Message", "MessageType", "SigningAlgorithm", "Signature"),
                "GetPublicKey",
                new Operation(Members.honoured("KeyId").ignored("GrantTokens"), this::publicKey));
    }

    private Output sign(Input in) {
        KmsKey key = store.keyOrAlias(in, "KeyId");
        KeyPair pair = key.pair(algorithm(in));
        return answer(key, in).with("Signature", signer(key, in).sign(pair.getPrivate()));
    }

    private Output verify(Input in) {
        KmsKey key = store.keyOrAlias(in, "KeyId");
        KeyPair pair = key.pair(algorithm(in));
        if (!signer(key, in).verify(pair.getPublic(), in.blob("Signature", 1, 6144))) {
            throw new AwsException(
                    "KMSInvalidSignatureException",
                    "The signature is not one that " + key.arn + " made of this message with this algorithm");
        }
        return answer(key, in).with("SignatureValid", true);
    }

    private Output publicKey(Input in) {
        return store.keyOrAlias(in, "KeyId").publicKey();
    }

    private static KmsSigner signer(KmsKey key, Input in) {
        byte[] message = in.blob("Message", 1, 4096);
        String hashed = key.spec.isMlDsa() ? "EXTERNAL_MU" : "DIGEST";
        String type = in.string("MessageType", 1, 64, "RAW");
        if (!type.equals("RAW") && !type.equals(hashed)) {
            throw AwsException.validation("Message type " + type + " is incompatible with key spec " + key.spec
                    + ". Use RAW or " + hashed + ".");
        }
        return KmsSigner.of(algorithm(in), message, type.equals(hashed));
    }

    private static Output answer(KmsKey key, Input in) {
        return new Output().with("KeyId", key.arn).with("SigningAlgorithm", algorithm(in));
    }

    private static String algorithm(Input in) {
        return in.string("SigningAlgorithm", 1, 64);
    }
}
