package dev.bellows.spark.learn.input;

import dev.bellows.engine.task.Operator;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A DataFrame's rows, cached as blocks that spill to disk and are computed again if lost. A block
 * is a few arrays of primitives. A mistake in the rows travels as a value, so that Spark retries
 * nothing for it.
 */
public record BlockCache(RDD<Object> arrays) implements AutoCloseable {
  /** Gives a partition's blocks, and then null. */
  public interface Reader extends Serializable {
    Supplier<@Nullable List<Object>> open(Operator input);
  }

  /** Has the jobs that the body starts see the session's settings. */
  public static <T> T inSessionOf(Dataset<?> data, Supplier<T> body) {
    var session = (org.apache.spark.sql.classic.SparkSession) data.sparkSession();
    return session.withActive(() -> SQLExecution.withSQLConfPropagated(session, body::get));
  }

  /** The survey runs as the query's execution, and fills the cache. */
  public static <T> T read(
      Dataset<?> data,
      String title,
      StorageLevel level,
      Reader reader,
      Function<BlockCache, T> survey) {
    QueryExecution query = data.queryExecution();
    return SQLExecution.withNewExecutionId(
        query,
        Option.apply("read " + title),
        () -> {
          SparkPlan plan =
              query.executedPlan() instanceof AdaptiveSparkPlanExec adaptive
                  ? Exchanges.unwrap(adaptive.finalPhysicalPlan())
                  : query.executedPlan();
          RDD<Object> arrays =
              Pipeline.transform(
                  Inputs.batches(plan, Inputs.all(plan)),
                  null,
                  false,
                  (parts, scope) -> arraysOf(reader.open(Pipeline.joined(parts))));
          BlockCache cache = new BlockCache(arrays.persist(level));
          try {
            return survey.apply(cache);
          } catch (Exception e) {
            cache.close();
            throw e;
          }
        });
  }

  /** The first array of the next block, or null. Throws a mistake that was met in the rows. */
  static @Nullable Object nextHead(Iterator<Object> arrays) {
    Object head = arrays.hasNext() ? arrays.next() : null;
    if (head instanceof String problem) {
      throw new BadInputException(problem);
    }
    return head;
  }

  @Override
  public void close() {
    if (!arrays.context().isStopped()) {
      arrays.unpersist(false);
    }
  }

  private static scala.collection.Iterator<Object> arraysOf(
      Supplier<@Nullable List<Object>> blocks) {
    Deque<Object> ready = new ArrayDeque<>();
    boolean[] failed = {false};
    return Scala.pulling(
        () -> {
          try {
            List<Object> block = ready.isEmpty() && !failed[0] ? blocks.get() : null;
            ready.addAll(block == null ? List.of() : block);
            return ready.poll();
          } catch (BadInputException e) {
            failed[0] = true;
            return e.getMessage();
          }
        });
  }
}
