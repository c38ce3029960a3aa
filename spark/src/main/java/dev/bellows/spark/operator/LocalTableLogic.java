package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.offload.BlockSource;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.gpu.UnboundedScope;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Serial;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.types.DataType;

/** Sends the driver's rows to tasks as blocks, in the slices that Spark would. */
public final class LocalTableLogic extends OperatorLogic<LocalTableScanExec> {
  private static final long serialVersionUID = 1;

  public LocalTableLogic(LocalTableScanExec stock) {
    super("LocalTableScan", stock);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, LocalTableScanExec plan, int[] wanted) {
    List<InternalRow> rows = Scala.list(plan.rows());
    if (rows.isEmpty()) {
      return node.sparkContext().emptyRDD(Pipeline.tag());
    }
    List<DataType> dataTypes = Layout.dataTypes(Trees.output(node));
    long count = Math.min(rows.size(), node.session().leafNodeDefaultParallelism());
    // Kryo knows arrays of byte arrays, and none that is deeper.
    List<byte[]> slices = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      List<InternalRow> slice =
          rows.subList((int) (i * rows.size() / count), (int) ((i + 1) * rows.size() / count));
      Operator batches =
          new RowReader(
              Scala.<InternalRow>seq(slice).iterator(), dataTypes, wanted, new UnboundedScope());
      slices.add(Serial.write(Blocks.encodeAll(batches).toArray(byte[][]::new)));
    }
    List<Type> types = Layout.typesOf(Trees.pick(dataTypes, wanted));
    Placement placement = Placement.unmetered(node);
    return Pipeline.transform(
        node.sparkContext()
            .parallelize(Scala.seq(slices), slices.size(), Scala.<byte[]>tag(byte[].class)),
        null,
        false,
        (own, scope) ->
            Scala.single(
                placement
                    .open(scope)
                    .read(
                        new BlockSource(
                            Arrays.asList(Serial.<byte[][]>read(own.next())).iterator(),
                            types,
                            Operators.firstOrdinals(types.size()),
                            scope))));
  }
}
