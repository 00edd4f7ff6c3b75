package io.github.pqtls.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.pqtls.internal.gate.Flights;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import software.amazon.awssdk.http.SdkHttpResponse;

class ResponseParserTest {
    private static final List<String> RESPONSES = List.of(
            "HTTP/1.1 200 OK\r\nContent-Length: 5\r\nName: na\u00efve\r\n\r\nhello",
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nName: na\u00efve\r\nTransfer-Encoding: chunked\r\n\r\n"
                    + "2\r\nhe\r\n3;a=b\r\nllo\r\n0\r\nTrailer: 1\r\n\r\n");

    @Property(tries = 300, seed = "20261225")
    void anySplitGivesTheSameResponsesAndLeavesWhatFollowsThem(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 80) int largest, @ForAll boolean stray)
            throws IOException {
        Random random = new Random(seed);
        ResponseParser parser = new ResponseParser();
        for (int left = 2; left >= 0; left--) {
            Seen seen = new Seen();
            String text = RESPONSES.get(random.nextInt(RESPONSES.size())) + (stray && left == 0 ? "HTTP/1.1 408" : "");
            parser.expect(seen);
            for (byte[] piece : Flights.split(text.getBytes(UTF_8), random, largest)) {
                parser.feed(ByteBuffer.wrap(piece));
            }

            assertThat(seen.text).hasToString("200 [na\u00efve] hello");
            assertThat(parser.ended()).isTrue();
            assertThat(parser.hasLeftovers()).isEqualTo(stray && left == 0);
        }
    }

    @Property(tries = 200, seed = "20261225")
    void aResponseThatIsCutShortAnywhereNeverCountsAsWhole(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        byte[] whole = RESPONSES.get(random.nextInt(RESPONSES.size())).getBytes(UTF_8);
        ResponseParser parser = new ResponseParser();
        parser.expect(new Seen());

        parser.feed(ByteBuffer.wrap(whole, 0, random.nextInt(whole.length)));

        assertThat(parser.ended()).isFalse();
        assertThatThrownBy(() -> parser.endOfStream(true)).hasMessage(Wire.CLOSED_BY_PEER);
    }

    private static final class Seen implements ResponseParser.Events {
        final StringBuilder text = new StringBuilder();

        @Override
        public boolean hasNoBody(int status) {
            return status < 200;
        }

        @Override
        public void onContinue() {}

        @Override
        public void onHeaders(SdkHttpResponse response) {
            text.append(response.statusCode() + " " + response.matchingHeaders("Name") + " ");
        }

        @Override
        public void onBody(byte[] bytes) {
            text.append(new String(bytes, UTF_8));
        }
    }
}
