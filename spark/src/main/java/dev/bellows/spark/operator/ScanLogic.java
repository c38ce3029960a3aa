package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.exchange.KeySummary;
import dev.bellows.spark.expression.Conjuncts;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.joinfilter.FilteredScan;
import dev.bellows.spark.joinfilter.JoinFilter;
import dev.bellows.spark.scan.LeanFormat;
import dev.bellows.spark.scan.ParquetScan;
import dev.bellows.spark.scan.ScanOwners;
import dev.bellows.spark.scan.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.sources.Filter;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Reads Parquet files, applying the filter above it and any join filters as it goes. */
public final class ScanLogic extends OperatorLogic<FileSourceScanExec> {
  private static final String JOIN_FILTERED = "joinFilteredRows";
  private static final String DECLINED = "sparkReadFiles";
  private static final long serialVersionUID = 1;

  private final List<JoinFilter> joinFilters;

  public ScanLogic(FileSourceScanExec stock, List<JoinFilter> joinFilters) {
    super("Scan", stock, PLACEMENT);
    this.joinFilters = joinFilters;
  }

  public List<JoinFilter> joinFilters() {
    return joinFilters;
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, FileSourceScanExec plan, int[] wanted) {
    return read(node, plan, List.of(), wanted, null);
  }

  RDD<Operator> filtered(BellowsExec node, SparkPlan owner, FilterExec filter, int[] wanted) {
    List<Formula> conditions = Conjuncts.ofFilter(filter, Trees.output(node));
    return node.whenReady(() -> read(node, resolve(node), conditions, wanted, owner));
  }

  private RDD<Operator> read(
      BellowsExec node,
      FileSourceScanExec plan,
      List<Formula> conditions,
      int[] wanted,
      @Nullable SparkPlan owner) {
    List<Filter> pushed = Scala.list(plan.pushedDownFilters());
    Map<Integer, List<Broadcast<long[]>>> keyFilters = new TreeMap<>();
    for (JoinFilter filter : joinFilters) {
      Attribute column = plan.output().apply(filter.column());
      Optional<KeySummary> keys = filter.keys(plan.relation().sizeInBytes());
      if (keys.isPresent()) {
        keyFilters
            .computeIfAbsent(filter.column(), key -> new ArrayList<>())
            .add(keys.get().filter());
        pushed.addAll(
            filter.column() < plan.requiredSchema().size() ? keys.get().bounds(column) : List.of());
      }
    }
    SQLMetric dropped = joinFilters.isEmpty() ? null : node.longMetric(JOIN_FILTERED);
    ScanOwners owners =
        owner == null
            ? new ScanOwners(
                Placement.of(node), Placement.unmetered(node), null, node.longMetric(DECLINED))
            : new ScanOwners(
                Placement.of(node),
                Placement.of(owner),
                node.longMetric(OUTPUT_ROWS),
                node.longMetric(DECLINED));
    FileSourceScanExec lean = LeanFormat.copyOf(plan);
    RDD<Operator> batches =
        ParquetScan.create(
            lean, pushed, new ScanRequest(conditions, keyFilters, wanted, dropped), owners);
    reportListing(lean);
    return batches;
  }

  /** A copy of the stock node lists the files, and its metrics are not on show. */
  private void reportListing(FileSourceScanExec plan) {
    CollectionConverters.asJava(plan.driverMetrics())
        .forEach((name, metric) -> stock().driverMetrics().apply(name).set(metric.value()));
    stock().sendDriverMetrics();
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    Map<String, SQLMetric> metrics = super.metrics(context);
    metrics.putAll(CollectionConverters.asJava(stock().driverMetrics()));
    metrics.put(DECLINED, SQLMetrics.createMetric(context, "files read by Spark"));
    if (!joinFilters.isEmpty()) {
      metrics.put(JOIN_FILTERED, SQLMetrics.createMetric(context, "rows dropped by join filters"));
    }
    return metrics;
  }

  @Override
  public String arguments(int maxFields) {
    return super.arguments(maxFields)
        + (joinFilters.isEmpty() ? "" : ", JoinFilters: " + joinFilters);
  }

  @Override
  public SparkPlan canonicalize(BellowsExec node) {
    SparkPlan scan = super.canonicalize(node);
    return joinFilters.isEmpty() ? scan : FilteredScan.of(scan, joinFilters);
  }
}
