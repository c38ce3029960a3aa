package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.hash.KeyHasher;
import dev.bellows.engine.hash.KeyTable;
import dev.bellows.engine.sort.TableSorter;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocks, key tables and the sorter, on integers of each width at which they change course. */
class ColumnsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 15, 16, 23, 40, 56, 63, 64, 127})
  void blocksGiveTheirValuesBack(int bits) {
    List<BigInteger> values = draw(bits);
    List<byte[]> blocks = Blocks.encodeAll(Operators.of(toTable(values, bits)));
    assertThat(valuesOf(Blocks.decodeTable(blocks, typesFor(bits)))).isEqualTo(values);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 15, 17, 23, 63, 64, 127})
  void keyTableHoldsEachKeyOnceAndFindsIt(int bits) {
    List<BigInteger> values = draw(bits);
    KeyTable table = KeyTable.create(typesFor(bits));
    int[] ids = new int[Batch.MAX_ROWS];
    for (int from = 0; from < values.size(); from += 100) {
      table.insert(toTable(values.subList(from, from + 100), bits), ids);
    }
    List<BigInteger> keys = valuesOf(table.keys());
    assertThat(keys.size()).isEqualTo(new HashSet<>(values).size());
    List<BigInteger> probes = values.subList(0, Batch.MAX_ROWS);
    table.find(toTable(probes, bits), new KeyHasher(), ids);
    assertThat(Arrays.stream(ids).mapToObj(keys::get).toList()).isEqualTo(probes);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8, 16, 63, 64, 127})
  void sortIsStable(int bits) {
    List<BigInteger> values = draw(bits);
    Comparator<BigInteger> order = Comparator.nullsLast(Comparator.<BigInteger>reverseOrder());
    List<Integer> expected =
        IntStream.range(0, values.size())
            .boxed()
            .sorted(Comparator.comparing(values::get, order))
            .toList();
    List<SortKey> keys = List.of(new SortKey(0, true, false));
    int[] sorted = TableSorter.sort(toTable(values, bits), keys, () -> {});
    assertThat(Arrays.stream(sorted).boxed().toList()).isEqualTo(expected);
  }

  private static List<BigInteger> draw(int bits) {
    Random random = new Random(bits);
    List<BigInteger> values = new ArrayList<>();
    for (int row = 0; row < 20_000; row++) {
      BigInteger value = new BigInteger(1 + random.nextInt(bits), random);
      values.add(random.nextInt(20) == 0 ? null : random.nextBoolean() ? value : value.not());
    }
    return values;
  }

  private static List<Type> typesFor(int bits) {
    return List.of(bits < 64 ? Type.INT64 : Type.WIDE_DECIMAL);
  }

  private static Batch toTable(List<BigInteger> values, int bits) {
    BatchBuilder table = new BatchBuilder(typesFor(bits));
    for (BigInteger value : values) {
      if (value == null) {
        table.column(0).appendNull();
      } else {
        table.column(0).appendWide(value);
      }
    }
    table.endRows(values.size());
    return table.view();
  }

  private static List<BigInteger> valuesOf(Batch table) {
    Column column = table.columns[0];
    return IntStream.range(0, table.rows)
        .mapToObj(row -> column.isNull(row) ? null : column.bigInteger(row))
        .toList();
  }
}
