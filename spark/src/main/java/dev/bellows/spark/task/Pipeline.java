package dev.bellows.spark.task;

import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.offload.EncodedSink;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.offload.Stage;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Serial;
import dev.bellows.spark.interop.Shared;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ZippedPartitionsRDD2;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.reflect.ClassTag;

/** Builds RDDs whose elements are operators: a partition's rows are theirs, one after another. */
public final class Pipeline {
  /** Runs on the executor, once for each partition. */
  public interface Step extends Serializable {
    Operator open(Operator input, TaskScope scope);
  }

  /** Runs on the executor, once for each partition. */
  public interface StageMaker extends Serializable {
    Stage make(TaskScope scope);
  }

  /** A step with two inputs. */
  public interface Merge extends Serializable {
    Operator open(Operator left, Operator right, TaskScope scope);
  }

  /** Any work on a partition. */
  public interface Task<I, O> extends Serializable {
    scala.collection.Iterator<O> run(scala.collection.Iterator<I> input, TaskScope scope);
  }

  /** Reduces a partition to one result for the driver. */
  public interface Summary extends Serializable {
    List<byte[]> of(Operator input, TaskScope scope);
  }

  /** Reduces a partition to one object for the driver. */
  public interface Question<I, R> extends Serializable {
    R of(scala.collection.Iterator<I> input, TaskScope scope);
  }

  private Pipeline() {}

  public static RDD<Operator> map(RDD<Operator> input, Step step) {
    return map(input, null, step);
  }

  public static RDD<Operator> map(RDD<Operator> input, @Nullable SQLMetric spilled, Step step) {
    return transform(
        input, spilled, false, (parts, scope) -> Scala.single(step.open(joined(parts), scope)));
  }

  /** Runs a stage on whichever device suits it. */
  public static RDD<Operator> offload(
      RDD<Operator> input, Placement placement, @Nullable SQLMetric spilled, StageMaker maker) {
    return map(
        input, spilled, (rows, scope) -> placement.open(scope).apply(rows, maker.make(scope)));
  }

  public static RDD<Operator> zip(
      RDD<Operator> left, RDD<Operator> right, SQLMetric spilled, Merge merge) {
    return new ZippedPartitionsRDD2<>(
        left.context(), new Zipper(merge, spilled), left, right, false, tag(), tag(), tag());
  }

  /** Bypasses Spark's closure cleaner, which costs milliseconds and has nothing to clean here. */
  public static <I, O> RDD<O> transform(
      RDD<I> input, @Nullable SQLMetric spilled, boolean orderSensitive, Task<I, O> task) {
    return new TaskRDD<>(input, task, spilled, orderSensitive);
  }

  public static List<byte[]> collectBlocks(RDD<Operator> input) {
    List<byte[]> blocks = new ArrayList<>();
    collect(input, (rows, scope) -> Blocks.collect(Offload.deliver(rows, EncodedSink.INSTANCE)))
        .forEach(blocks::addAll);
    return blocks;
  }

  /**
   * Runs a job. The results travel as plain arrays, which every serializer knows, and compressed,
   * as Spark's own are when they count against {@code spark.driver.maxResultSize}.
   */
  public static List<List<byte[]>> collect(RDD<Operator> input, Summary summary) {
    Object[] results =
        runForOne(
            input, (parts, scope) -> Scala.single(compress(summary.of(joined(parts), scope))));
    LZ4DecompressorWithLength decompressor =
        new LZ4DecompressorWithLength(LZ4Factory.fastestInstance().safeDecompressor());
    List<List<byte[]>> byPartition = new ArrayList<>();
    for (Object result : results) {
      List<byte[]> parts = Arrays.asList((byte[][]) result);
      parts.replaceAll(decompressor::decompress);
      byPartition.add(parts);
    }
    return byPartition;
  }

  /**
   * Runs a job that gives an object of ours for each partition. In local mode they need not be
   * serialized.
   */
  public static <I, R extends Serializable> List<R> ask(RDD<I> input, Question<I, R> question) {
    if (input.context().isLocal()) {
      Shared<Map<Integer, R>> answers = Shared.of(input.context(), new ConcurrentSkipListMap<>());
      runForOne(
          input,
          (parts, scope) -> {
            answers.get().put(scope.partitionIndex(), question.of(parts, scope));
            return Scala.single(true);
          });
      return List.copyOf(answers.get().values());
    }
    return Arrays.stream(
            runForOne(
                input, (parts, scope) -> Scala.single(Serial.write(question.of(parts, scope)))))
        .map(bytes -> Serial.<R>read((byte[]) bytes))
        .toList();
  }

  private static <I> Object[] runForOne(RDD<I> input, Task<I, Object> task) {
    return (Object[])
        input.context().runJob(transform(input, null, false, task), new First(), tag());
  }

  private static byte[][] compress(List<byte[]> parts) {
    LZ4CompressorWithLength compressor =
        new LZ4CompressorWithLength(LZ4Factory.fastestInstance().fastCompressor());
    return parts.stream().map(compressor::compress).toArray(byte[][]::new);
  }

  public static RDD<Operator> atLeastOnePartition(RDD<Operator> input) {
    return input.getNumPartitions() > 0
        ? input
        : input.context().parallelize(Scala.<Operator>seq(List.of()), 1, tag());
  }

  /** A lone operator stays itself, so that the next can join its flow. */
  public static Operator joined(scala.collection.Iterator<Operator> parts) {
    if (parts.knownSize() == 1) {
      return parts.next();
    }
    return Operators.concatenate(() -> parts.hasNext() ? parts.next() : null);
  }

  public static <T> ClassTag<T> tag() {
    return Scala.tag(Object.class);
  }

  static TaskScope scope(TaskContext context, int index, @Nullable SQLMetric spilled) {
    return new SparkTaskScope(context, index, spilled == null ? bytes -> {} : spilled::add);
  }

  private record First()
      implements Function2<TaskContext, scala.collection.Iterator<Object>, Object>, Serializable {
    @Override
    public Object apply(TaskContext context, scala.collection.Iterator<Object> results) {
      return results.next();
    }
  }

  private record Zipper(Merge merge, SQLMetric spilled)
      implements Function2<
              scala.collection.Iterator<Operator>,
              scala.collection.Iterator<Operator>,
              scala.collection.Iterator<Operator>>,
          Serializable {
    @Override
    public scala.collection.Iterator<Operator> apply(
        scala.collection.Iterator<Operator> left, scala.collection.Iterator<Operator> right) {
      TaskContext context = TaskContext.get();
      TaskScope scope = scope(context, context.partitionId(), spilled);
      return Scala.single(merge.open(joined(left), joined(right), scope));
    }
  }
}
