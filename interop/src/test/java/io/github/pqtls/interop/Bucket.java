package io.github.pqtls.interop;

import io.github.pqtls.PqAsyncHttpClient;
import io.github.pqtls.PqHttpClient;
import io.github.pqtls.TlsEngine;
import java.util.UUID;
import java.util.function.Consumer;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3AsyncClientBuilder;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.ChecksumMode;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** A new S3 bucket behind one client, so that a test reads the same for both styles. Creating it is one request. */
final class Bucket implements AutoCloseable {
    private final String name = "b-" + UUID.randomUUID();
    private final S3Client sync;
    private final S3AsyncClient async;

    private Bucket(S3Client sync, S3AsyncClient async) {
        this.sync = sync;
        this.async = async;
        if (sync != null) {
            sync.createBucket(r -> r.bucket(name));
        } else {
            Sdk.join(async.createBucket(r -> r.bucket(name)));
        }
    }

    static Bucket create(Nginx nginx, TlsEngine engine, Sdk.Style style, boolean expectContinue) {
        if (style == Sdk.Style.ASYNC) {
            return async(nginx, engine, s3 -> s3.serviceConfiguration(c -> c.expectContinueEnabled(expectContinue)));
        }
        return new Bucket(
                Sdk.at(nginx.uri(), S3Client.builder())
                        .forcePathStyle(true)
                        .serviceConfiguration(c -> c.expectContinueEnabled(expectContinue))
                        .httpClientBuilder(PqHttpClient.builder().engine(engine).trustedCertificates(nginx.ca()))
                        .build(),
                null);
    }

    static Bucket async(Nginx nginx, TlsEngine engine, Consumer<S3AsyncClientBuilder> options) {
        return new Bucket(
                null,
                Sdk.at(nginx.uri(), S3AsyncClient.builder())
                        .forcePathStyle(true)
                        .applyMutation(options)
                        .httpClientBuilder(
                                PqAsyncHttpClient.builder().engine(engine).trustedCertificates(nginx.ca()))
                        .build());
    }

    void put(String key, byte[] content, ChecksumAlgorithm checksum) {
        PutObjectRequest request = PutObjectRequest.builder()
                .bucket(name)
                .key(key)
                .checksumAlgorithm(checksum)
                .build();
        if (sync != null) {
            sync.putObject(request, RequestBody.fromBytes(content));
        } else {
            Sdk.join(async.putObject(request, AsyncRequestBody.fromBytes(content)));
        }
    }

    /** The SDK checks a whole object against the checksum that was stored with it. A null range is the whole. */
    ResponseBytes<GetObjectResponse> get(String key, String range) {
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(name)
                .key(key)
                .range(range)
                .checksumMode(ChecksumMode.ENABLED)
                .build();
        return sync != null
                ? sync.getObjectAsBytes(request)
                : Sdk.join(async.getObject(request, AsyncResponseTransformer.toBytes()));
    }

    HeadObjectResponse head(String key) {
        return sync != null
                ? sync.headObject(r -> r.bucket(name).key(key))
                : Sdk.join(async.headObject(r -> r.bucket(name).key(key)));
    }

    @Override
    public void close() {
        (sync != null ? sync : async).close();
    }
}
