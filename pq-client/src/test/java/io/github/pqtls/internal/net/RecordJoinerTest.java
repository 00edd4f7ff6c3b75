package io.github.pqtls.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.pqtls.internal.gate.Records;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RecordJoinerTest {
    @Property(tries = 200, seed = "1")
    void recordsComeOutWholeHoweverReadsCutThemAndReuseTheirBuffer(@ForAll long seed) {
        Random random = new Random(seed);
        List<byte[]> sent = new ArrayList<>();
        ByteBuffer stream = ByteBuffer.allocate(20 * 400);
        for (int i = 0; i < 20; i++) {
            byte[] record = new byte[5 + random.nextInt(random.nextBoolean() ? 3 : 395)];
            random.nextBytes(record);
            sent.add(ByteBuffer.wrap(record)
                    .putShort(3, (short) (record.length - 5))
                    .array());
            stream.put(record);
        }
        stream.flip();

        RecordJoiner joiner = new RecordJoiner();
        ByteBuffer links = ByteBuffer.allocate(1000);
        List<byte[]> found = new ArrayList<>();
        while (stream.hasRemaining()) {
            joiner.setAside();
            int size = Math.min(stream.remaining(), random.nextInt(random.nextBoolean() ? 4 : 1000));
            Arrays.fill(links.array(), (byte) -1);
            stream.get(links.array(), 0, size);
            joiner.add(links.clear().limit(size));
            while (joiner.hasWhole() && (!stream.hasRemaining() || random.nextInt(10) > 0)) {
                byte[] record = new byte[Records.nextSize(joiner.next())];
                joiner.next().get(record);
                found.add(record);
            }
        }

        assertThat(found).containsExactlyElementsOf(sent);
        assertThat(joiner.size()).isZero();
    }
}
