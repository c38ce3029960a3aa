package dev.bellows.spark.learn.mllib;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Ints;
import dev.bellows.spark.learn.input.BlockCache;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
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
  private static final int BYTES_OF_A_RATING = 64;

  private final BlockCache cache;
  private final long count;

  private RatingParts(BlockCache cache) {
    this.cache = cache;
    List<Facts> all =
        Pipeline.ask(
            cache.arrays(), (arrays, scope) -> arrays.foldLeft(new Facts(0, ""), Facts::with));
    count = all.stream().mapToLong(Facts::ratings).sum();
    Optional<String> problem =
        all.stream().map(Facts::problem).filter(one -> !one.isEmpty()).findFirst();
    if (problem.isPresent() || count == 0) {
      throw new BadInputException(problem.orElse("There are no ratings."));
    }
  }

  private record Facts(long ratings, String problem) implements Serializable {
    Facts with(Object part) {
      return part instanceof int[] words
          ? new Facts(ratings + words.length / 3, problem)
          : new Facts(ratings, (String) part);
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

  /**
   * Each block is sent its partners' factors, so fewer blocks mean less traffic. This is the least
   * divisor of the user's number that fills the slots, and leaves a block small even if no two of
   * its ratings share a partner.
   */
  int fewestBlocks(int asked, int rank) {
    SparkContext context = cache.arrays().context();
    long heap =
        context.isLocal()
            ? Runtime.getRuntime().maxMemory()
            : (long) context.executorMemory() << 20;
    int slots = context.defaultParallelism();
    long room =
        heap
            / 4
            / Math.max(
                1,
                context.isLocal() ? slots : context.conf().getInt("spark.executor.cores", slots));
    long most = Math.min(room, Integer.MAX_VALUE) / (BYTES_OF_A_RATING + 2L * Float.BYTES * rank);
    return IntStream.range(Math.max(1, slots), asked)
        .filter(blocks -> asked % blocks == 0 && count / blocks <= most)
        .findFirst()
        .orElse(asked);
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
