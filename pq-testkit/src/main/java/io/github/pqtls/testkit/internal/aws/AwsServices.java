package io.github.pqtls.testkit.internal.aws;

import static io.github.pqtls.testkit.internal.log.EndpointLog.LOG;

import io.github.pqtls.testkit.internal.pki.Authority;
import io.github.pqtls.testkit.internal.pki.BouncyCastleJars;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Routes a request to its service and operation, and shapes the answer. Signatures are not checked. */
public final class AwsServices {
    public static final int MAX_BODY = 4 << 20;

    private static final Set<String> QUICK = Set.of(
            "TrentService.Encrypt",
            "TrentService.Decrypt",
            "TrentService.GenerateDataKey",
            "TrentService.GenerateDataKeyWithoutPlaintext",
            "TrentService.ReEncrypt",
            "TrentService.GenerateRandom",
            "TrentService.DescribeKey",
            "secretsmanager.GetSecretValue");

    private final KmsStore keys = new KmsStore();
    private final Sts sts = new Sts();
    /** By the two halves of X-Amz-Target. */
    private final Map<String, Map<String, Operation>> services;

    public AwsServices(Authority ca) {
        services = Map.of(
                "TrentService",
                Kms.operations(keys),
                "CertificateManager",
                new Acm(ca).operations(),
                "secretsmanager",
                new SecretsManager(keys).operations());
    }

    public String createKey() {
        return keys.add(new KmsKey(KeySpec.SYMMETRIC_DEFAULT, "", false)).arn;
    }

    /** Whether the request is served in microseconds, and so may run on an event loop. */
    public boolean isQuick(AwsRequest request) {
        return QUICK.contains(request.target()) && request.body().length <= 64 * 1024;
    }

    public AwsResponse serve(AwsRequest request) {
        try {
            if (request.body().length > MAX_BODY) {
                throw new AwsException(
                        413,
                        "RequestEntityTooLargeException",
                        "pq-testkit's services take bodies of up to " + MAX_BODY + " bytes");
            }
            AwsResponse fromSts = request.target().isEmpty() ? sts.serve(request) : null;
            return fromSts != null ? fromSts : json(200, call(request.target(), request.body()));
        } catch (AwsException e) {
            return error(e);
        } catch (BouncyCastleJars.UnusableException e) {
            return error(e);
        } catch (LinkageError e) {
            return error(BouncyCastleJars.unusable(request.target(), e));
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "An in-memory service failed", e);
            return error(new AwsException(500, "InternalFailure", e.toString()));
        }
    }

    private Output call(String target, byte[] body) {
        int dot = target.indexOf('.');
        Map<String, Operation> operations = services.get(target.substring(0, Math.max(dot, 0)));
        if (operations == null) {
            throw new AwsException(
                    "UnknownOperationException",
                    "pq-testkit has no service for X-Amz-Target \"" + target
                            + "\". It serves KMS, ACM, Secrets Manager and STS; give the endpoint a handler for anything else.");
        }
        String name = target.substring(dot + 1);
        Operation operation = operations.get(name);
        if (operation == null) {
            throw new AwsException(
                    "UnknownOperationException",
                    "pq-testkit does not implement " + target + ". It supports " + new TreeSet<>(operations.keySet()));
        }
        return operation.call(name, Input.parse(body));
    }

    /** A client error, so that the SDK shows the remedy at once and does not retry. */
    private static AwsResponse error(BouncyCastleJars.UnusableException cause) {
        return error(new AwsException("UnsupportedOperationException", String.valueOf(cause.getMessage())));
    }

    private static AwsResponse error(AwsException error) {
        return json(error.status, new Output().with("__type", error.code).with("message", error.getMessage()));
    }

    private static AwsResponse json(int status, Output output) {
        return new AwsResponse(
                status,
                Map.of("Content-Type", "application/x-amz-json-1.1", "x-amzn-RequestId", Aws.requestId()),
                output.toString());
    }
}
