package dev.bellows.engine.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.block.BlockEncoder;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keys of several columns against a map, as their ranges drift and their dictionaries change. */
class GroupKeysTest {
  private static final List<Type> TYPES = List.of(Type.INT64, Type.BYTES, Type.INT32);

  @Test
  void numbersEachKeyOnce() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      GroupKeys table = new GroupKeys(TYPES);
      Map<List<String>, Integer> known = new HashMap<>();
      long base =
          random.nextBoolean() ? 0 : random.nextBoolean() ? Long.MAX_VALUE - 3 : Long.MIN_VALUE;
      for (int round = 0; round < 12; round++) {
        int rows = 1 + random.nextInt(200);
        Column[] columns = {
          words(Type.INT64, base, random.nextInt(1 + round * (seed % 7)) % 64, rows, random),
          strings(rows, random),
          words(Type.INT32, 0, round, rows, random)
        };
        Batch batch =
            seed % 2 == 0 ? new Batch(columns, rows) : inRuns(new Batch(columns, rows), random);
        int[] ids = new int[rows];
        table.insert(batch, ids);
        for (int row = 0; row < rows; row++) {
          known.putIfAbsent(textOf(batch, row), ids[row]);
          assertThat(known.get(textOf(batch, row))).as("seed %d", seed).isEqualTo(ids[row]);
        }
      }
      Batch keys = table.keys();
      assertThat(keys.rows).isEqualTo(known.size());
      known.forEach((key, id) -> assertThat(textOf(keys, id)).isEqualTo(key));
    }
  }

  @Test
  void aTableThatKeepsRepeatsGivesItsRowsBackThroughABlock() {
    Random random = new Random(1);
    List<Type> types = List.of(Type.BYTES);
    BatchBuilder table = BatchBuilder.keepingRepeats(types);
    for (int trial = 0; trial < 200; trial++) {
      table.clear();
      List<List<String>> expected = new ArrayList<>();
      for (int part = random.nextInt(5); part >= 0; part--) {
        int rows = 1 + random.nextInt(100);
        Batch batch = new Batch(new Column[] {strings(rows, random)}, rows);
        table.append(batch);
        IntStream.range(0, rows).forEach(row -> expected.add(textOf(batch, row)));
      }
      Batch decoded = new BlockDecoder(types).decode(new BlockEncoder().encode(table.view()));
      assertThat(IntStream.range(0, decoded.rows).mapToObj(row -> textOf(decoded, row)))
          .isEqualTo(expected);
    }
  }

  private static Column words(Type type, long base, int bits, int rows, Random random) {
    boolean[] nulls = nulls(rows, random);
    long[] words = new long[rows];
    Arrays.setAll(
        words, row -> nulls != null && nulls[row] ? 0 : base + (random.nextLong() >> (63 - bits)));
    return Column.ofNumbers(type, words, nulls);
  }

  private static Batch inRuns(Batch batch, Random random) {
    int[] positions = new int[batch.rows];
    for (int row = 1; row < batch.rows; row++) {
      positions[row] = random.nextInt(4) == 0 ? row : positions[row - 1];
    }
    return new BatchBuffer().gather(batch, positions, batch.rows);
  }

  /** A dictionary's entries overlap, and some are equal. */
  private static Column strings(int rows, Random random) {
    long[] slices =
        random
            .longs(1 + random.nextInt(9), 0, 16)
            .map(draw -> Slices.of((int) draw / 4, (int) draw % 4))
            .toArray();
    boolean[] nulls = nulls(rows, random);
    long[] ids = new long[rows];
    Arrays.setAll(ids, row -> nulls != null && nulls[row] ? 0 : random.nextInt(slices.length));
    Column column = Column.ofIds(new Dictionary("ababcde".getBytes(UTF_8), slices), ids, nulls);
    return random.nextInt(3) == 0 ? new ColumnBuffer().flatten(column, rows) : column;
  }

  private static boolean[] nulls(int rows, Random random) {
    int share = random.nextInt(8);
    boolean[] nulls = share > 2 ? null : new boolean[rows];
    for (int row = 0; nulls != null && row < rows; row++) {
      nulls[row] = random.nextInt(1 + 3 * share) == 0;
    }
    return nulls;
  }

  private static List<String> textOf(Batch batch, int row) {
    return Stream.of(batch.columns)
        .map(
            column ->
                column.isNull(row)
                    ? "null"
                    : column.type == Type.BYTES
                        ? new String(
                            column.bytes,
                            Slices.start(column.slice(row)),
                            Slices.length(column.slice(row)),
                            UTF_8)
                        : Long.toString(column.values[row]))
        .toList();
  }
}
