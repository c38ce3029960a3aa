package dev.bellows.parquet.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.kernel.function.Memory;
import dev.bellows.parquet.encoding.ByteCursor;
import dev.bellows.parquet.input.Buffers;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

/** The native library is the reference, for valid and for damaged streams. */
class WordSnappyTest {
  private final Random random = new Random(3);

  @Test
  void undoesNativeCompression() throws IOException {
    for (int round = 0; round < 400; round++) {
      byte[] original = drawPage(round % 20 == 0 ? 200_000 : 3000);
      assertThat(decompress(Snappy.compress(original), original.length)).isEqualTo(original);
    }
  }

  @Test
  void acceptsExactlyWhatTheNativeDecoderAccepts() throws IOException {
    int accepted = 0;
    for (int round = 0; round < 5000; round++) {
      byte[] original = drawPage(1000);
      byte[] damaged = damage(Snappy.compress(original));
      int size = original.length;
      if (Snappy.isValidCompressedBuffer(damaged) && Snappy.uncompressedLength(damaged) == size) {
        assertThat(decompress(damaged, size)).isEqualTo(Snappy.uncompress(damaged));
        accepted++;
      } else {
        assertThatThrownBy(() -> decompress(damaged, size)).isInstanceOf(RuntimeException.class);
      }
    }
    assertThat(accepted).isBetween(500, 4500);
  }

  /** The native compressor never writes these. */
  @Test
  void readsFourByteLengthsAndDistances() {
    byte[] stream = HexFormat.of().parseHex("07" + "fc01000000" + "6162" + "1302000000");
    assertThat(decompress(stream, 7)).asString().isEqualTo("abababa");
  }

  /** Integers of one width, with repeats, after a prefix that shifts their alignment. */
  private byte[] drawPage(int largestSize) {
    byte[] page = new byte[1 + random.nextInt(largestSize)];
    int unusedBits = random.nextInt(Long.SIZE);
    int meanRepeats = 1 + random.nextInt(3) * random.nextInt(6);
    int stride = random.nextInt(4) == 0 ? 1 + random.nextInt(12) : Long.BYTES;
    long value = 0;
    for (int at = random.nextInt(9); at + Long.BYTES <= page.length; at += stride) {
      value = random.nextInt(meanRepeats) == 0 ? random.nextLong() >> unusedBits : value;
      Memory.writeLong(page, at, value);
    }
    return page;
  }

  private byte[] damage(byte[] stream) {
    if (random.nextInt(10) == 0) {
      return Arrays.copyOf(stream, 1 + random.nextInt(stream.length + 3));
    }
    stream[random.nextInt(stream.length)] ^= (byte) (1 << random.nextInt(8));
    return stream;
  }

  private byte[] decompress(byte[] stream, int size) {
    byte[] source = Buffers.allocate(stream.length);
    System.arraycopy(stream, 0, source, 0, stream.length);
    byte[] target = Buffers.allocate(size);
    random.nextBytes(target);
    WordSnappy.decompress(new ByteCursor(source, 0, stream.length), target, size);
    return Arrays.copyOf(target, size);
  }
}
