package dev.bellows.spark.joinfilter;

import dev.bellows.bridge.BellowsMarkerExec;
import dev.bellows.bridge.Marker;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Marks a scan, its first child, as having join filters. Any other children are gates. */
public final class FilterTarget implements Marker {
  private static final long serialVersionUID = 1;

  private final List<JoinFilter> filters;

  FilterTarget(List<JoinFilter> filters) {
    this.filters = filters;
  }

  public List<JoinFilter> filters() {
    return filters;
  }

  @Override
  public SparkPlan rebuild(Seq<SparkPlan> children) {
    return new BellowsMarkerExec(this, children);
  }

  @Override
  public String name() {
    return "BellowsJoinFilter";
  }

  @Override
  public String toString() {
    return filters.toString();
  }
}
