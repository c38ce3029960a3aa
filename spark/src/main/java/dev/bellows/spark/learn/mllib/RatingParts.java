package dev.bellows.spark.learn.mllib;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Ints;
import dev.bellows.spark.learn.input.BlockCache;
import dev.bellows.spark.task.Pipeline;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Reads rows of a user, an item and a rating, as doubles, and deals them to the blocks of both
 * sides.
 */
public final class RatingParts implements AutoCloseable {
  private static final int PART_RATINGS = 1 << 16;
  private static final String NONE = "There are no ratings.";

  private final BlockCache cache;

  private RatingParts(BlockCache cache) {
    this.cache = cache;
    List<String> problems =
        Pipeline.ask(
            cache.arrays(),
            (arrays, scope) ->
                arrays
                    .map(part -> part instanceof String problem ? problem : "")
                    .foldLeft(NONE, (last, next) -> next));
    Optional<String> problem =
        problems.stream().filter(one -> !one.isEmpty() && !one.equals(NONE)).findFirst();
    if (problem.isPresent() || !problems.contains("")) {
      throw new BadInputException(problem.orElse(NONE));
    }
  }

  /** Refuses wrong rows, and a DataFrame that has none. */
  public static RatingParts read(Dataset<Row> rows) {
    return BlockCache.read(
        rows,
        "ratings",
        StorageLevel.MEMORY_AND_DISK(),
        input -> new Reader(input)::next,
        RatingParts::new);
  }

  /**
   * For each block of users, or of items, parts that hold [own id][partner's id][the rating's
   * bits].
   */
  JavaRDD<int[]> dealt(boolean toUsers, int blocks) {
    return cache
        .arrays()
        .toJavaRDD()
        .flatMapToPair(part -> deal((int[]) part, toUsers ? 0 : 1, blocks))
        .partitionBy(new HashPartitioner(blocks))
        .values();
  }

  @Override
  public void close() {
    cache.close();
  }

  private static Iterator<Tuple2<Integer, int[]>> deal(int[] part, int side, int blocks) {
    List<Ints> dealt = Stream.generate(Ints::new).limit(blocks).toList();
    for (int at = 0; at < part.length; at += 3) {
      Ints own = dealt.get(Math.floorMod(part[at + side], blocks));
      own.add(part[at + side]);
      own.add(part[at + 1 - side]);
      own.add(part[at + 2]);
    }
    return IntStream.range(0, blocks)
        .mapToObj(block -> new Tuple2<>(block, dealt.get(block).toArray()))
        .iterator();
  }

  private static final class Reader {
    private Operator input;

    Reader(Operator input) {
      this.input = input;
    }

    @Nullable List<Object> next() {
      Ints part = new Ints();
      while (part.size() < 3 * PART_RATINGS) {
        Batch batch = input.next();
        if (batch == null) {
          input = Operator.EMPTY;
          break;
        }
        for (int row = 0; row < batch.rows; row++) {
          for (int column = 0; column < 3; column++) {
            part.add(wordOf(batch.columns[column], row, column < 2));
          }
        }
      }
      return part.size() == 0 ? null : List.of(part.toArray());
    }

    private static int wordOf(Column column, int row, boolean isId) {
      double value = Double.longBitsToDouble(column.values[row]);
      if (column.isNull(row) || !(isId ? value == (int) value : Float.isFinite((float) value))) {
        throw new BadInputException("An id is no integer, or a rating is no finite number.");
      }
      return isId ? (int) value : Float.floatToRawIntBits((float) value);
    }
  }
}
