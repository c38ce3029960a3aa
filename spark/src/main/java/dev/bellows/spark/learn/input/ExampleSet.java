package dev.bellows.spark.learn.input;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Examples;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A DataFrame's rows, checked, and cached as blocks that spill to disk and are computed again if
 * lost. A mistake in the rows travels as a value, so that Spark retries nothing for it.
 */
public final class ExampleSet implements AutoCloseable {
  private final RDD<Object> arrays;
  private final ExampleColumns source;
  private List<PartitionFacts> partitions = List.of();

  private ExampleSet(RDD<Object> arrays, ExampleColumns source) {
    this.arrays = arrays.persist(StorageLevel.MEMORY_AND_DISK());
    this.source = source;
  }

  /** Refuses wrong rows, and a DataFrame that has none. */
  public static ExampleSet read(
      Dataset<?> data, ExampleColumns source, int partitionsForGroups, String title) {
    QueryExecution query = source.select(data, partitionsForGroups).queryExecution();
    return SQLExecution.withNewExecutionId(
        query,
        Option.apply("read " + title),
        () -> {
          SparkPlan plan =
              query.executedPlan() instanceof AdaptiveSparkPlanExec adaptive
                  ? Exchanges.unwrap(adaptive.finalPhysicalPlan())
                  : query.executedPlan();
          ExampleSet set =
              new ExampleSet(
                  Pipeline.transform(
                      Inputs.batches(plan, Inputs.all(plan)),
                      null,
                      false,
                      (parts, scope) ->
                          arraysOf(new ExampleReader(source, Pipeline.joined(parts)))),
                  source);
          try {
            set.survey(title);
            return set;
          } catch (Exception e) {
            set.close();
            throw e;
          }
        });
  }

  public long values() {
    return partitions.stream().mapToLong(PartitionFacts::values).sum();
  }

  public int width() {
    return filled().findFirst().orElseThrow().width();
  }

  /** How many starting scores each row has. */
  public int margins() {
    return filled().findFirst().orElseThrow().margins();
  }

  public float greatestLabel() {
    return filled().map(PartitionFacts::greatestLabel).reduce(Float.NEGATIVE_INFINITY, Math::max);
  }

  /** Gives members nearly equal numbers of rows, mostly from one executor. Groups stay whole. */
  public Deal deal(int members) {
    return Deal.of(arrays, partitions, members, !source.group().isEmpty());
  }

  @Override
  public void close() {
    if (!arrays.context().isStopped()) {
      arrays.unpersist(false);
    }
  }

  static @Nullable Examples nextBlock(Iterator<Object> arrays) {
    Object head = arrays.hasNext() ? arrays.next() : null;
    if (head instanceof String problem) {
      throw new BadInputException(problem);
    }
    return head == null ? null : Examples.ofArrays((int[]) head, arrays);
  }

  private static scala.collection.Iterator<Object> arraysOf(ExampleReader reader) {
    Deque<Object> ready = new ArrayDeque<>();
    boolean[] failed = {false};
    return Scala.pulling(
        () -> {
          try {
            Examples block = ready.isEmpty() && !failed[0] ? reader.next() : null;
            ready.addAll(block == null ? List.of() : block.toArrays());
            return ready.poll();
          } catch (BadInputException e) {
            failed[0] = true;
            return e.getMessage();
          }
        });
  }

  private Stream<PartitionFacts> filled() {
    return partitions.stream().filter(facts -> facts.rows() > 0);
  }

  private void survey(String title) {
    partitions =
        Pipeline.ask(arrays, (all, scope) -> PartitionFacts.of(CollectionConverters.asJava(all)));
    for (PartitionFacts facts : partitions) {
      if (!facts.problem().isEmpty()) {
        throw new BadInputException(facts.problem());
      }
    }
    if (filled().findAny().isEmpty()) {
      throw new BadInputException("The " + title + " has no rows.");
    } else if (filled().noneMatch(PartitionFacts::weighs)) {
      throw new BadInputException(
          "The column '" + source.weight() + "' is zero in all of the " + title + ".");
    }
    Margins margins = source.margins();
    filled()
        .forEach(
            facts -> {
              if (facts.width() != width()) {
                throw source.features().wrongWidth(width(), facts.width());
              } else if (margins != null && facts.margins() != margins()) {
                throw margins.source().wrongWidth(margins(), facts.margins());
              }
            });
  }
}
