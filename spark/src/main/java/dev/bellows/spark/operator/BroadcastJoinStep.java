package dev.bellows.spark.operator;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.join.HashJoin;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.join.JoinTable;
import dev.bellows.engine.offload.BlockParcel;
import dev.bellows.engine.offload.ComputeStage;
import dev.bellows.engine.offload.JoinStage;
import dev.bellows.engine.offload.Parcel;
import dev.bellows.engine.offload.SharedTable;
import dev.bellows.engine.offload.Stage;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.Settings;
import dev.bellows.spark.gpu.UnboundedScope;
import dev.bellows.spark.task.Pipeline;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Probes a table that is built once for each executor. It is kept while Spark keeps the broadcast,
 * unless the heap runs short.
 *
 * @param spillableBytes the table's size, or 0 if the join must not spill
 */
record BroadcastJoinStep(
    long id,
    Broadcast<byte[][]> blocks,
    List<Type> blockTypes,
    List<Formula> buildColumns,
    JoinPlan plan,
    boolean buildLeft,
    long spillableBytes)
    implements Pipeline.StageMaker {

  private static final long MAX_SHARED_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 12, 1 << 30);
  private static final Map<byte[][], Map<Long, SoftReference<JoinTable>>> TABLES =
      Collections.synchronizedMap(new WeakHashMap<>());

  @Override
  public Stage make(TaskScope scope) {
    byte[][] source = blocks.value();
    Parcel rows =
        new BlockParcel(
            Arrays.asList(source), blockTypes, Operators.firstOrdinals(blockTypes.size()));
    Stage columns =
        new ComputeStage(ComputeStage.Plan.of(blockTypes.size(), List.of(), buildColumns), scope);
    int[] keys = plan.side(buildLeft).keys();
    return new JoinStage(
        plan,
        buildLeft,
        new SharedTable(source, id, rows, columns, keys, probe -> onCpu(probe, scope)));
  }

  private Operator onCpu(Operator probe, TaskScope scope) {
    if (spillableBytes > Math.min(MAX_SHARED_BYTES, Settings.maxOperatorBytes(SQLConf.get()))) {
      Operator build = buildRows(blocks.value(), scope);
      return HashJoin.create(buildLeft ? build : probe, buildLeft ? probe : build, plan, scope);
    }
    return Operators.lazy(() -> HashJoin.probe(probe, table(scope), plan, buildLeft, scope));
  }

  /** Runs on the driver. */
  boolean hasNullKey() {
    Operator rows = buildRows(blocks.value(), new UnboundedScope());
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      if (JoinTable.hasNull(batch.select(plan.side(buildLeft).keys()))) {
        return true;
      }
    }
    return false;
  }

  JoinTable table(TaskScope scope) {
    byte[][] source = blocks.value();
    Map<Long, SoftReference<JoinTable>> tables =
        TABLES.computeIfAbsent(source, key -> new HashMap<>());
    synchronized (tables) {
      JoinTable table = tables.containsKey(id) ? tables.get(id).get() : null;
      if (table == null) {
        BatchBuilder rows =
            Operators.collect(
                buildRows(source, scope),
                BatchBuilder.keepingRepeats(plan.side(buildLeft).types()));
        table = JoinTable.shared(rows, plan, buildLeft, scope);
        tables.put(id, new SoftReference<>(table));
      }
      return table;
    }
  }

  private Operator buildRows(byte[][] source, TaskScope scope) {
    Operator decoded = new BlockDecoder(blockTypes).decodeAll(Arrays.asList(source).iterator());
    return new ProjectOperator(decoded, buildColumns, scope);
  }
}
