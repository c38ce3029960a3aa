package dev.bellows.spark.exchange;

import dev.bellows.bridge.BellowsBroadcastExchangeExec;
import dev.bellows.bridge.BroadcastRun;
import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowWriter;
import dev.bellows.spark.task.Pipeline;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec$;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Collects a plan's rows as blocks and broadcasts them. Executors build their own join tables. */
public final class BlockBroadcast extends ExchangeRun implements BroadcastRun {
  private static final int INDEX_BYTES_FOR_A_ROW = 40;

  private final BellowsBroadcastExchangeExec exchange;
  private final CompletableFuture<Broadcast<Object>> result = new CompletableFuture<>();
  private @Nullable Broadcast<Object> forSpark;

  BlockBroadcast(BellowsBroadcastExchangeExec exchange) {
    super(exchange);
    this.exchange = exchange;
    var unused =
        SQLExecution.withThreadLocalCaptured(
            exchange.session(), BroadcastExchangeExec$.MODULE$.executionContext(), this::run);
  }

  /** Completes the result by hand, so that the query fails with the error itself, unwrapped. */
  private boolean run() {
    try {
      return result.complete(collect());
    } catch (Throwable e) {
      return result.completeExceptionally(e);
    }
  }

  @Override
  public CompletableFuture<Broadcast<Object>> result() {
    return result;
  }

  /** About what a join table of these rows takes. */
  public long memoryBytes() {
    return bytes() + INDEX_BYTES_FOR_A_ROW * rows();
  }

  /** Waits for the broadcast, as long as Spark would. */
  @SuppressWarnings("unchecked")
  public Broadcast<byte[][]> blocks() {
    long timeout = node.conf().broadcastTimeout();
    try {
      return (Broadcast<byte[][]>) (Broadcast<?>) result.get(timeout, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      exchange.cancelBroadcastJob(Option.apply("The broadcast timed out."));
      throw Failure.rethrow(
          QueryExecutionErrors.executeBroadcastTimeoutError(timeout, Option.apply(e)));
    } catch (ExecutionException e) {
      throw Failure.rethrow(e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      throw Failure.rethrow(e);
    }
  }

  @Override
  public synchronized Broadcast<Object> forSpark() {
    if (forSpark == null) {
      RowWriter writer = new RowWriter(Layout.dataTypes(Trees.output(node)));
      var copies = Scala.pulling(writer.rows(decode(Inputs.all(node)))).map(InternalRow::copy);
      Object relation = exchange.logic().stock().mode().transform(copies, Option.apply(rows()));
      forSpark = node.sparkContext().broadcast(relation, Pipeline.tag());
    }
    return forSpark;
  }

  @Override
  protected void complete() {
    blocks();
  }

  @Override
  protected Supplier<Operator> column(int ordinal) {
    return () -> decode(new int[] {ordinal});
  }

  private Operator decode(int[] wanted) {
    return new BlockDecoder(types, wanted).decodeAll(Arrays.asList(blocks().value()).iterator());
  }

  private Broadcast<Object> collect() {
    SparkContext context = node.sparkContext();
    context.addJobTag(exchange.jobTag());
    context.setInterruptOnCancel(true);
    List<byte[]> blocks =
        Pipeline.collectBlocks(Inputs.batches(exchange.child(), Inputs.all(node)));
    measure(blocks);
    return context.broadcast(blocks.toArray(byte[][]::new), Pipeline.tag());
  }

  private void measure(List<byte[]> blocks) {
    long rows = 0;
    long bytes = 0;
    Operator batches = new BlockDecoder(types).decodeAll(blocks.iterator());
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      rows += batch.rows;
      bytes += 8L * batch.rows * types.size() + ByteBoundedOperator.byteCount(batch, 0, batch.rows);
    }
    long limit = node.conf().maxBroadcastTableSizeInBytes();
    if (bytes >= limit) {
      throw Failure.rethrow(
          QueryExecutionErrors.cannotBroadcastTableOverMaxTableBytesError(limit, bytes));
    }
    node.longMetric(BlockShuffle.ROWS).set(rows);
    node.longMetric(BlockShuffle.DATA_SIZE).set(bytes);
    SparkContext context = node.sparkContext();
    String execution = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    SQLMetrics.postDriverMetricUpdates(context, execution, node.metrics().values().toList());
  }
}
