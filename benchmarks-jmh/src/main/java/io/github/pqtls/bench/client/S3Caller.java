package io.github.pqtls.bench.client;

import io.github.pqtls.bench.server.Address;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** A real S3 client with the SDK's default checksums, for an endpoint that is an object store. */
public final class S3Caller implements AutoCloseable {
    private static final String BUCKET = "bytes";

    private final SdkAutoCloseable http;
    private final SdkClient s3;

    public S3Caller(Contender who, Address address) {
        ClientSettings settings = ClientSettings.keepingConnections();
        if (who.api() == Api.SYNC) {
            SdkHttpClient sync = HttpClients.sync(who, address.caFile(), settings);
            http = sync;
            s3 = Caller.configure(S3Client.builder(), address, settings)
                    .forcePathStyle(true)
                    .httpClient(sync)
                    .build();
        } else {
            SdkAsyncHttpClient async = HttpClients.async(who, address.caFile(), settings);
            http = async;
            s3 = Caller.configure(S3AsyncClient.builder(), address, settings)
                    .forcePathStyle(true)
                    .httpClient(async)
                    .build();
        }
        if (!who.client().ours()) {
            Caller.dropGuard(s3);
        }
    }

    /** Reads the object as it arrives, and keeps none of it. */
    public void download(int bytes) {
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(BUCKET)
                .key(String.valueOf(bytes))
                .build();
        AtomicLong read = new AtomicLong();
        if (s3 instanceof S3Client sync) {
            read.set(sync.getObject(request, (response, body) -> body.transferTo(OutputStream.nullOutputStream())));
        } else {
            ((S3AsyncClient) s3)
                    .getObject(request, AsyncResponseTransformer.toPublisher())
                    .thenCompose(body -> body.subscribe(part -> read.addAndGet(part.remaining())))
                    .join();
        }
        if (read.get() != bytes) {
            throw new IllegalStateException("Got " + read + " bytes of " + bytes + ".");
        }
    }

    public void upload(byte[] object) {
        PutObjectRequest request = PutObjectRequest.builder()
                .bucket(BUCKET)
                .key(String.valueOf(object.length))
                .build();
        if (s3 instanceof S3Client sync) {
            sync.putObject(
                    request,
                    RequestBody.fromContentProvider(
                            () -> new ByteArrayInputStream(object), object.length, "application/octet-stream"));
        } else {
            ((S3AsyncClient) s3)
                    .putObject(request, AsyncRequestBody.fromBytesUnsafe(object))
                    .join();
        }
    }

    @Override
    public void close() {
        s3.close();
        http.close();
    }
}
