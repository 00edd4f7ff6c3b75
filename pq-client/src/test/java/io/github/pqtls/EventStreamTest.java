package io.github.pqtls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.support.Driver;
import io.github.pqtls.support.Http2Server;
import io.github.pqtls.support.Http2Server.Mode;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardEvent;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardRequest;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardResponseHandler;
import software.amazon.awssdk.services.transcribestreaming.TranscribeStreamingAsyncClient;
import software.amazon.awssdk.services.transcribestreaming.model.AudioStream;
import software.amazon.awssdk.services.transcribestreaming.model.StartStreamTranscriptionRequest;
import software.amazon.awssdk.services.transcribestreaming.model.StartStreamTranscriptionResponseHandler;
import software.amazon.awssdk.services.transcribestreaming.model.TranscriptEvent;
import software.amazon.awssdk.utils.async.SimplePublisher;
import software.amazon.eventstream.HeaderValue;
import software.amazon.eventstream.Message;
import software.amazon.eventstream.MessageDecoder;

/** Streams of events through the SDK's own service clients, which ask for HTTP/2 by themselves. */
@SuppressWarnings("FutureReturnValueIgnored")
class EventStreamTest {
    private static final String EVENTS = "application/vnd.amazon.eventstream";

    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

    private static PqAsyncHttpClient.Builder http(TlsEngine engine) {
        return PqAsyncHttpClient.builder()
                .engine(engine)
                .tlsTrustManagersProvider(Http2Server.CA::trustManagers)
                .tlsNegotiationTimeout(Duration.ofSeconds(30));
    }

    private static byte[] event(String type, String json) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new Message(
                        Map.of(
                                ":message-type", HeaderValue.fromString("event"),
                                ":event-type", HeaderValue.fromString(type),
                                ":content-type", HeaderValue.fromString("application/json")),
                        json.getBytes(UTF_8))
                .encode(bytes);
        return bytes.toByteArray();
    }

    private CompletableFuture<Void> subscribe(KinesisAsyncClient kinesis) {
        return kinesis.subscribeToShard(
                SubscribeToShardRequest.builder()
                        .consumerARN("arn:aws:kinesis:us-east-1:123456789012:stream/s/consumer/c:1")
                        .shardId("shard-0")
                        .build(),
                SubscribeToShardResponseHandler.builder()
                        .subscriber(event -> received.add(((SubscribeToShardEvent) event).continuationSequenceNumber()))
                        .build());
    }

    private CompletableFuture<Void> transcribe(
            TranscribeStreamingAsyncClient client, SimplePublisher<AudioStream> audio) {
        return client.startStreamTranscription(
                StartStreamTranscriptionRequest.builder()
                        .languageCode("en-US")
                        .mediaEncoding("pcm")
                        .mediaSampleRateHertz(16_000)
                        .build(),
                audio,
                StartStreamTranscriptionResponseHandler.builder()
                        .subscriber(event -> received.add(((TranscriptEvent) event)
                                .transcript()
                                .results()
                                .get(0)
                                .resultId()))
                        .build());
    }

    @ParameterizedTest
    @EnumSource(names = "CRT", mode = EnumSource.Mode.EXCLUDE)
    void subscribeToShardDeliversEachEventAsItComes(TlsEngine engine) throws Exception {
        Semaphore next = new Semaphore(0);
        try (Http2Server server = new Http2Server(Mode.PRIOR_KNOWLEDGE, call -> {
                    call.answer(200, "content-type", EVENTS).write(event("initial-response", "{}"));
                    for (int i = 0; i < 3; i++) {
                        call.write(event("SubscribeToShardEvent", "{\"ContinuationSequenceNumber\":\"" + i + "\"}"));
                        next.acquire();
                    }
                    call.end("");
                });
                KinesisAsyncClient kinesis = Driver.local(KinesisAsyncClient.builder(), server.uri())
                        .httpClientBuilder(http(engine))
                        .build()) {
            CompletableFuture<Void> subscription = subscribe(kinesis);
            for (int i = 0; i < 3; i++) {
                assertThat(received.take()).isEqualTo(Integer.toString(i));
                next.release();
            }

            subscription.get();
            assertThat(server.requests).containsExactly("X25519MLKEM768");
        }
    }

    /** Each piece of audio is sent only when the one before it has been answered, so both directions must be open. */
    @ParameterizedTest
    @EnumSource(names = "CRT", mode = EnumSource.Mode.EXCLUDE)
    void transcribeStreamsBothWaysAtOnce(TlsEngine engine) throws Exception {
        try (Http2Server server = new Http2Server(Mode.PRIOR_KNOWLEDGE, call -> {
                    call.answer(200, "content-type", EVENTS);
                    MessageDecoder signed = new MessageDecoder(envelope -> {
                        if (envelope.getPayload().length > 0) {
                            String heard = new String(
                                    Message.decode(ByteBuffer.wrap(envelope.getPayload()))
                                            .getPayload(),
                                    UTF_8);
                            call.write(event(
                                    "TranscriptEvent",
                                    "{\"Transcript\":{\"Results\":[{\"ResultId\":\"" + heard + "\"}]}}"));
                        }
                    });
                    for (byte[] bytes = call.read(); bytes != null; bytes = call.read()) {
                        signed.feed(bytes);
                    }
                    call.end("");
                });
                TranscribeStreamingAsyncClient client = Driver.local(
                                TranscribeStreamingAsyncClient.builder(), server.uri())
                        .httpClientBuilder(http(engine))
                        .build()) {
            SimplePublisher<AudioStream> audio = new SimplePublisher<>();
            CompletableFuture<Void> transcription = transcribe(client, audio);
            for (String word : List.of("one", "two", "three")) {
                audio.send(AudioStream.audioEventBuilder()
                        .audioChunk(SdkBytes.fromUtf8String(word))
                        .build());
                assertThat(received.take()).isEqualTo(word);
            }
            audio.complete();

            transcription.get();
            assertThat(server.requests).containsExactly("X25519MLKEM768");
        }
    }

    @Test
    void aClassicalServerGetsNeither() throws Exception {
        try (Http2Server server =
                        new Http2Server(Mode.CLASSICAL, call -> call.answer(200).end(""));
                KinesisAsyncClient kinesis = Driver.local(KinesisAsyncClient.builder(), server.uri())
                        .httpClientBuilder(http(null))
                        .build();
                TranscribeStreamingAsyncClient client = Driver.local(
                                TranscribeStreamingAsyncClient.builder(), server.uri())
                        .httpClientBuilder(http(null))
                        .build()) {
            for (CompletableFuture<Void> call :
                    List.of(subscribe(kinesis), transcribe(client, new SimplePublisher<>()))) {
                assertThatThrownBy(call::get).hasCauseInstanceOf(PqPolicyException.class);
            }
            assertThat(server.connections).isNotEmpty();
            assertThat(server.requests).isEmpty();
        }
    }
}
