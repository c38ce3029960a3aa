package dev.bellows.spark.learn.input;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.learn.check.DenseCheck;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.Pile;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The rows that one of MLlib's estimators is fitted to, in their DataFrame's partitions and order.
 */
public final class InstanceSet<T> implements AutoCloseable {
  /** Wider sparse vectors are left to MLlib by the estimators that want dense ones. */
  static final int MOST_MADE_DENSE = 1024;

  /** More sums than this in all are added up on the executors. */
  private static final long MOST_ON_THE_DRIVER = 4 << 20;

  public final int width;

  /** The rows of each partition. */
  public final List<Long> rows;

  /** What the survey found in each partition that has rows. */
  public final List<T> findings;

  private final BlockCache cache;
  private final Devices devices;

  /** How the features are held. */
  public enum Form {
    AS_GIVEN,
    DENSE,
    /** Dense and of length 1, with the former lengths as labels. */
    UNIT
  }

  /** The columns to read. An empty name gives labels of 0, or weights of 1. */
  public record Source(
      String features, String label, String weight, Form form, boolean isReadOnce) {}

  /** Adds a pile to what has been found, which at first is null. */
  public interface Survey<T> extends Serializable {
    T add(@Nullable T found, Pile pile);
  }

  /** Works on one partition's blocks. */
  public interface Pass<R> extends Serializable {
    R run(Iterable<Pile> piles, TaskScope scope);
  }

  private record Facts<T>(String problem, int width, long rows, @Nullable T found)
      implements Serializable {}

  private InstanceSet(BlockCache cache, FeatureColumns source, Survey<T> survey) {
    this.cache = cache;
    devices = Devices.of(context());
    List<Facts<T>> all =
        ask(new Piling(devices, List.of()), (piles, scope) -> survey(piles, survey));
    width = all.stream().mapToInt(Facts::width).max().orElse(0);
    rows = all.stream().map(Facts::rows).toList();
    findings = all.stream().flatMap(facts -> Stream.ofNullable(facts.found)).toList();
    for (Facts<T> facts : all) {
      if (!facts.problem.isEmpty()) {
        throw new BadInputException(facts.problem);
      } else if (facts.rows > 0 && facts.width != width) {
        throw source.wrongWidth(width, facts.width);
      }
    }
    if (findings.isEmpty()) {
      throw new BadInputException("There are no rows.");
    }
  }

  /** Refuses wrong rows, and a DataFrame that has none. */
  public static <T> InstanceSet<T> read(Dataset<?> data, Source source, Survey<T> survey) {
    FeatureColumns features =
        FeatureColumns.of(data.schema(), source.features, List.of(), Float.NaN);
    Form form = source.form;
    Dataset<Row> selected =
        data.select(
            features.columns().get(0),
            numbers(source.label, 0).as("label"),
            numbers(source.weight, 1).as("weight"));
    return BlockCache.read(
        selected,
        "training data",
        source.isReadOnce ? StorageLevel.NONE() : StorageLevel.MEMORY_AND_DISK(),
        input -> new InstanceReader(features, form, input)::next,
        cache -> new InstanceSet<>(cache, features, survey));
  }

  public SparkContext context() {
    return cache.arrays().context();
  }

  /** One result for each partition. */
  public <R extends Serializable> List<R> ask(Pass<R> pass) {
    return ask(new Piling(devices, rows), pass);
  }

  /** Adds up the partitions' results, which have this length. */
  public double[] sum(int length, Pass<double[]> pass) {
    if ((long) length * rows.size() <= MOST_ON_THE_DRIVER) {
      return ask(pass).stream().reduce(Instances::add).orElseThrow();
    }
    Piling piling = new Piling(devices, rows);
    RDD<Object> parts =
        Pipeline.transform(
            cache.arrays(),
            null,
            false,
            (arrays, scope) -> Scala.single(piling.run(pass, arrays, scope)));
    return (double[])
        parts
            .toJavaRDD()
            .treeReduce((one, other) -> Instances.add((double[]) one, (double[]) other));
  }

  @Override
  public void close() {
    cache.close();
  }

  private <R extends Serializable> List<R> ask(Piling piling, Pass<R> pass) {
    return Pipeline.ask(cache.arrays(), (arrays, scope) -> piling.run(pass, arrays, scope));
  }

  private static Column numbers(String name, double absent) {
    return name.isEmpty() ? functions.lit(absent) : functions.col(name).cast("double");
  }

  /** The partitions' rows are unknown until the survey is over. */
  private record Piling(Devices devices, List<Long> rows) implements Serializable {
    <R> R run(Pass<R> pass, scala.collection.Iterator<Object> all, TaskScope scope) {
      Iterator<Object> arrays = CollectionConverters.asJava(all);
      Iterator<Instances> blocks =
          CollectionConverters.asJava(
              Scala.pulling(
                  () ->
                      BlockCache.nextHead(arrays) instanceof int[] head
                          ? Instances.ofArrays(head, arrays)
                          : null));
      Pile.Source source =
          new Pile.Source(
              rows.isEmpty() ? 0 : rows.get(scope.partitionIndex()),
              devices.open(),
              DenseCheck::trusts);
      return pass.run(source.pile(blocks), scope);
    }
  }

  private static <T> Facts<T> survey(Iterable<Pile> piles, Survey<T> survey) {
    Facts<T> facts = new Facts<>("", 0, 0, null);
    try {
      for (Pile pile : piles) {
        facts =
            new Facts<>("", pile.width(), facts.rows + pile.rows(), survey.add(facts.found, pile));
      }
      return facts;
    } catch (BadInputException e) {
      return new Facts<>(String.valueOf(e.getMessage()), 0, 0, null);
    }
  }
}
