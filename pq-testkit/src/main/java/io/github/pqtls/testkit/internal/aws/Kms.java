package io.github.pqtls.testkit.internal.aws;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** KMS, put together from its families of operations. */
final class Kms {
    private Kms() {}

    static Map<String, Operation> operations(KmsStore store) {
        Map<String, Operation> operations = new HashMap<>();
        operations.putAll(new KmsLifeCycle(store).operations());
        operations.putAll(new KmsImport(store).operations());
        operations.putAll(new KmsAliases(store).operations());
        operations.putAll(new KmsEncryption(store).operations());
        operations.putAll(new KmsSigning(store).operations());
        operations.putAll(new KmsMacs(store).operations());
        return operations;
    }

    /** An operation that uses a key. It changes nothing, so a dry run is the real one with the answer withheld. */
    static Operation cryptographic(Function<Input, Output> handler, String... members) {
        return new Operation(Members.honoured(members).and("DryRun").ignored("GrantTokens"), in -> {
            boolean dryRun = in.flag("DryRun");
            Output output = handler.apply(in);
            if (dryRun) {
                throw new AwsException(
                        "DryRunOperationException", "The request would have succeeded, but the DryRun option is set.");
            }
            return output;
        });
    }
}
