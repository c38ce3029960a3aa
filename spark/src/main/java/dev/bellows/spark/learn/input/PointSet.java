package dev.bellows.spark.learn.input;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.functions;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.jdk.javaapi.CollectionConverters;

/** Points and their ids, checked and cached, which the driver fetches a piece at a time. */
public final class PointSet implements AutoCloseable {
  private static final int BLOCK_VALUES = 30_000;

  private final BlockCache cache;
  private final List<Facts> partitions;

  /** Some of the points. There are no ids if no column of them was given. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Piece(Points points, long[] ids) implements Serializable {
    public static Piece join(int width, List<Piece> pieces) {
      if (pieces.size() == 1) {
        return pieces.get(0);
      }
      DoubleBuffer values =
          DoubleBuffer.allocate(
              pieces.stream().mapToInt(piece -> piece.points.values().length).sum());
      LongBuffer ids =
          LongBuffer.allocate(pieces.stream().mapToInt(piece -> piece.ids.length).sum());
      pieces.forEach(piece -> values.put(piece.points.values()));
      pieces.forEach(piece -> ids.put(piece.ids));
      return new Piece(new Points(width, values.array()), ids.array());
    }
  }

  private record Facts(String problem, int width, List<Integer> blockRows)
      implements Serializable {}

  /** Some blocks of a partition. */
  private record Range(int first, int end) implements Serializable {}

  private PointSet(BlockCache cache, PointColumn source) {
    this.cache = cache;
    partitions =
        Pipeline.ask(cache.arrays(), (all, scope) -> survey(CollectionConverters.asJava(all)));
    for (Facts facts : partitions) {
      if (!facts.problem.isEmpty()) {
        throw new BadInputException(facts.problem);
      } else if (facts.width > 0 && facts.width != width()) {
        throw source.source().wrongWidth(width(), facts.width);
      }
    }
    if (width() == 0) {
      throw new BadInputException("There are no rows to fit.");
    }
  }

  /**
   * The column of ids, if one is named, has whole numbers. Refuses wrong rows, and a DataFrame that
   * has none.
   */
  public static PointSet read(Dataset<?> data, PointColumn source, String idColumn) {
    Dataset<?> selected =
        idColumn.isEmpty()
            ? data.select(source.column())
            : data.select(source.column(), functions.col(idColumn).cast("long"));
    return BlockCache.read(
        selected,
        "points",
        StorageLevel.MEMORY_AND_DISK(),
        input -> new Reader(source, idColumn, input)::next,
        cache -> new PointSet(cache, source));
  }

  public int width() {
    return partitions.stream()
        .mapToInt(Facts::width)
        .filter(width -> width > 0)
        .findFirst()
        .orElse(0);
  }

  public long rows() {
    return partitions.stream()
        .flatMap(facts -> facts.blockRows.stream())
        .mapToLong(rows -> rows)
        .sum();
  }

  /** Well within what the driver takes from one job. */
  private static long mostFetched(SparkContext context) {
    long limit = context.conf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    return limit == 0 ? Long.MAX_VALUE : limit / 2;
  }

  /** Runs a job for each piece, which has about this many bytes at most. */
  public void forEachPiece(long bytes, Consumer<Piece> action) {
    Map<Integer, Range> wanted = new TreeMap<>();
    long size = 0;
    for (int partition = 0; partition < partitions.size(); partition++) {
      List<Integer> blocks = partitions.get(partition).blockRows;
      for (int block = 0; block < blocks.size(); block++) {
        wanted.merge(
            partition,
            new Range(block, block + 1),
            (earlier, next) -> new Range(earlier.first, next.end));
        size += 8L * blocks.get(block) * (width() + 1);
        if (size >= Math.min(bytes, mostFetched(cache.arrays().context()))) {
          action.accept(Piece.join(width(), fetch(wanted)));
          wanted = new TreeMap<>();
          size = 0;
        }
      }
    }
    if (!wanted.isEmpty()) {
      action.accept(Piece.join(width(), fetch(wanted)));
    }
  }

  @Override
  public void close() {
    cache.close();
  }

  private List<Piece> fetch(Map<Integer, Range> wanted) {
    int width = width();
    List<Integer> numbers = List.copyOf(wanted.keySet());
    RDD<Object> some =
        PartitionPruningRDD.create(
            cache.arrays(), (Function1<Object, Object> & Serializable) wanted::containsKey);
    List<ArrayList<Piece>> blocks =
        Pipeline.ask(
            some,
            (all, scope) -> {
              Range range = Objects.requireNonNull(wanted.get(numbers.get(scope.partitionIndex())));
              ArrayList<Piece> pieces = new ArrayList<>();
              Iterator<Object> arrays = CollectionConverters.asJava(all);
              for (int block = 0;
                  block < range.end && BlockCache.nextHead(arrays) != null;
                  block++) {
                Piece piece =
                    new Piece(new Points(width, (double[]) arrays.next()), (long[]) arrays.next());
                pieces.addAll(block < range.first ? List.of() : List.of(piece));
              }
              return pieces;
            });
    return blocks.stream().flatMap(List::stream).toList();
  }

  private static Facts survey(Iterator<Object> arrays) {
    List<Integer> blockRows = new ArrayList<>();
    int width = 0;
    try {
      while (BlockCache.nextHead(arrays) instanceof int[] head) {
        width = head[0];
        blockRows.add(((double[]) arrays.next()).length / width);
        arrays.next();
      }
      return new Facts("", width, blockRows);
    } catch (BadInputException e) {
      return new Facts(String.valueOf(e.getMessage()), 0, List.of());
    }
  }

  private static final class Reader {
    private final PointColumn source;
    private final String idColumn;
    private final Operator input;
    private final FeatureReader features;
    private @Nullable Batch batch;
    private int next;
    private int width = -1;

    Reader(PointColumn source, String idColumn, Operator input) {
      this.source = source;
      this.idColumn = idColumn;
      this.input = input;
      features = new FeatureReader(source.source());
    }

    /** A block is [width][values][ids]. */
    @Nullable List<Object> next() {
      if (batch == null || next == batch.rows) {
        batch = input.next();
        next = 0;
        if (batch == null) {
          return null;
        }
        ExampleReader.requirePresent(
            batch.columns[0].nulls, batch.rows, source.source().names().get(0));
        ExampleReader.requirePresent(
            batch.columns[batch.columns.length - 1].nulls, batch.rows, idColumn);
        features.at(batch.columns, batch.rows);
        width = width < 0 ? features.width(0) : width;
      }
      int first = next;
      next = Math.min(batch.rows, first + 1 + BLOCK_VALUES / Math.max(1, width));
      long[] ids =
          idColumn.isEmpty()
              ? new long[0]
              : Arrays.copyOfRange(batch.columns[1].values, first, next);
      return List.of(
          new int[] {width},
          source.read(features, batch.columns[0], first, next, width).values(),
          ids);
    }
  }
}
