package io.github.pqtls.internal.http;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.buffer.ByteBuf;
import shaded.pqtls.io.netty.buffer.UnpooledByteBufAllocator;
import shaded.pqtls.io.netty.buffer.UnpooledHeapByteBuf;
import shaded.pqtls.io.netty.handler.codec.TooLongFrameException;
import shaded.pqtls.io.netty.handler.codec.http.HttpContent;
import shaded.pqtls.io.netty.handler.codec.http.HttpDecoderConfig;
import shaded.pqtls.io.netty.handler.codec.http.HttpMessage;
import shaded.pqtls.io.netty.handler.codec.http.HttpObject;
import shaded.pqtls.io.netty.handler.codec.http.HttpResponse;
import shaded.pqtls.io.netty.handler.codec.http.HttpResponseDecoder;
import shaded.pqtls.io.netty.handler.codec.http.HttpUtil;
import shaded.pqtls.io.netty.handler.codec.http.LastHttpContent;
import software.amazon.awssdk.http.SdkHttpResponse;

/** Turns bytes into one response at a time, with Netty's decoder. It knows nothing of where they come from. */
public final class ResponseParser {
    /** What one response consists of. */
    public interface Events {
        boolean hasNoBody(int status);

        void onContinue();

        void onHeaders(SdkHttpResponse response);

        void onBody(byte[] bytes);
    }

    private final Decoder decoder = new Decoder();
    private byte[] unparsed = {};

    /** Null while no response is due. */
    private @Nullable Events events;

    private boolean answered;
    private boolean keepAlive;
    private boolean framed;

    /** Loads the decoder's classes, which takes a new JVM as long as its first handshake. */
    public static void load() {
        ResponseParser parser = new ResponseParser();
        try {
            var unused = parser.decoder.next(
                    new Input(StandardCharsets.US_ASCII.encode("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            parser.close();
        }
    }

    /** Starts on the next response. */
    public void expect(Events next) {
        events = next;
        answered = false;
    }

    /** Parses up to the end of the response. A ProtocolException means valid HTTP that this client rejects. */
    public void feed(ByteBuffer bytes) throws IOException {
        ByteBuf input = new Input(
                unparsed.length == 0
                        ? bytes
                        : ByteBuffer.allocate(unparsed.length + bytes.remaining())
                                .put(unparsed)
                                .put(bytes)
                                .flip());
        for (boolean moved = true; moved && input.isReadable() && events != null; ) {
            int before = input.readableBytes();
            moved = deliver(decoder.next(input)) || input.readableBytes() < before;
        }
        unparsed = copy(input);
    }

    /** Ends a body that has no length, and throws for any other response that is still due. */
    void endOfStream(boolean clean) throws IOException {
        if (!answered || framed) {
            throw new IOException(Wire.CLOSED_BY_PEER);
        }
        // With TLS, such a body is whole only after a close_notify (RFC 9112, section 9.8).
        if (!clean) {
            throw new IOException(
                    "the response has no length, and ended without TLS's close_notify, so it may be cut short");
        }
        keepAlive = false;
        events = null;
    }

    /** Nothing is pooled, but Netty's count of the memory in use would keep the decoder's buffer for ever. */
    public void close() {
        decoder.release();
    }

    public boolean ended() {
        return events == null;
    }

    /** Whether bytes followed the end of the response. */
    public boolean hasLeftovers() {
        return unparsed.length > 0;
    }

    boolean keepAlive() {
        return keepAlive;
    }

    /** Returns whether there was anything to deliver. */
    private boolean deliver(List<Object> messages) throws IOException {
        for (Object message : messages) {
            Events to = Objects.requireNonNull(events);
            Throwable invalid = ((HttpObject) message).decoderResult().cause();
            if (invalid instanceof TooLongFrameException) {
                throw new ProtocolException(Wire.HEADERS_TOO_LARGE);
            } else if (invalid != null) {
                // The decoder's own message may quote what it read, which could be part of a body.
                throw new IOException("the response is not valid HTTP/1.1");
            } else if (message instanceof HttpResponse response) {
                onHead(response, to);
            } else if (message instanceof HttpContent content) {
                if (content.content().isReadable()) {
                    to.onBody(copy(content.content()));
                }
                content.release();
                if (answered && content instanceof LastHttpContent) {
                    events = null;
                }
            }
        }
        return !messages.isEmpty();
    }

    private void onHead(HttpResponse response, Events to) throws ProtocolException {
        int status = response.status().code();
        if (status == 100) {
            to.onContinue();
        } else if (status == 101) {
            throw new ProtocolException(Wire.UPGRADED);
        } else if (status >= 200) {
            answered = true;
            keepAlive = HttpUtil.isKeepAlive(response);
            framed = to.hasNoBody(status)
                    || HttpUtil.isContentLengthSet(response)
                    || HttpUtil.isTransferEncodingChunked(response);
            SdkHttpResponse.Builder builder = SdkHttpResponse.builder()
                    .statusCode(status)
                    .statusText(response.status().reasonPhrase());
            for (Map.Entry<String, String> header : response.headers()) {
                builder.appendHeader(header.getKey(), text(header.getValue()));
            }
            to.onHeaders(builder.build());
        }
    }

    /** The decoder reads every byte as Latin-1. */
    private static String text(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) > 0x7F) {
                return Wire.headerText(value.getBytes(StandardCharsets.ISO_8859_1));
            }
        }
        return value;
    }

    private static byte[] copy(ByteBuf bytes) {
        byte[] copy = new byte[bytes.readableBytes()];
        bytes.getBytes(bytes.readerIndex(), copy);
        return copy;
    }

    /** Finds a line's end without Netty's ByteBufUtil, which would set up an allocator that nothing here needs. */
    private static final class Input extends UnpooledHeapByteBuf {
        Input(ByteBuffer bytes) {
            super(UnpooledByteBufAllocator.DEFAULT, bytes.array(), bytes.array().length);
            setIndex(bytes.arrayOffset() + bytes.position(), bytes.arrayOffset() + bytes.limit());
        }

        @Override
        public int indexOf(int from, int to, byte value) {
            if (from > to) {
                return super.indexOf(from, to, value);
            }
            byte[] bytes = array();
            for (int i = from; i < to; i++) {
                if (bytes[i] == value) {
                    return i;
                }
            }
            return -1;
        }
    }

    private final class Decoder extends HttpResponseDecoder {
        Decoder() {
            super(new HttpDecoderConfig()
                    .setMaxInitialLineLength(Wire.RESPONSE_HEADER_BYTES)
                    .setMaxHeaderSize(Wire.RESPONSE_HEADER_BYTES)
                    .setMaxChunkSize(Wire.RESPONSE_WINDOW_BYTES / 4));
        }

        /** The decoder needs no pipeline: it never touches its context. */
        @SuppressWarnings("NullAway")
        List<Object> next(ByteBuf input) throws IOException {
            List<Object> messages = new ArrayList<>(2);
            try {
                decode(null, input, messages);
            } catch (Exception e) {
                throw new IOException("the response is not valid HTTP/1.1");
            }
            return messages;
        }

        @SuppressWarnings("NullAway")
        void release() {
            try {
                handlerRemoved0(null);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        protected boolean isContentAlwaysEmpty(HttpMessage message) {
            return events != null
                    && events.hasNoBody(((HttpResponse) message).status().code());
        }
    }
}
