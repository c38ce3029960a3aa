package dev.bellows.engine.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Damaged blocks. */
class BlockDecoderTest {
  private static final List<Type> TYPES =
      List.of(Type.BYTES, Type.WIDE_DECIMAL, Type.INT64, Type.BYTES);

  @Test
  void givesValuesThatCanBeReadOrSaysThatTheBlockIsCorrupt() {
    Random random = new Random(1);
    byte[] whole = sample(random);
    int refused = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      byte[] block =
          random.nextInt(10) == 0
              ? Arrays.copyOf(whole, random.nextInt(whole.length))
              : whole.clone();
      for (int changes = random.nextInt(4); changes >= 0 && block.length > 0; changes--) {
        block[random.nextInt(block.length)] = (byte) random.nextInt();
      }
      try {
        new BatchBuilder(TYPES).append(new BlockDecoder(TYPES).decode(block));
      } catch (IllegalStateException e) {
        assertThat(e).hasMessage("A block of columns is corrupt");
        refused++;
      }
    }
    assertThat(refused).isBetween(2000, 18_000);
  }

  private static byte[] sample(Random random) {
    BatchBuilder rows = new BatchBuilder(TYPES);
    for (int row = 0; row < 32; row++) {
      rows.column(0).appendBytes(new byte[random.nextInt(5)]);
      rows.column(1).appendWide(random.nextInt(9), random.nextLong());
      rows.column(2).appendWord(random.nextInt(1000));
      rows.column(3).appendBytes(new byte[row % 3]);
      rows.endRows(1);
    }
    rows.appendNullRow();
    Batch batch = rows.view();
    batch.columns[3] =
        Column.ofIds(
            Dictionary.of(batch.columns[3], 3), random.longs(batch.rows, 0, 3).toArray(), null);
    byte[] block = new BlockEncoder().encode(batch);
    assertThat(BlockDecoder.savedBytes(block)).as("bytes that the dictionary saves").isPositive();
    return block;
  }
}
