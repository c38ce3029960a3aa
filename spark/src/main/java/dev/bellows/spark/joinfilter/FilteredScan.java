package dev.bellows.spark.joinfilter;

import dev.bellows.bridge.BellowsMarkerExec;
import dev.bellows.bridge.Marker;
import dev.bellows.spark.interop.Scala;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/**
 * The canonical form of a scan with join filters. Rows that were cut down for one join may be
 * reused only where the very same keys would cut them down.
 */
public record FilteredScan(Set<List<Object>> filters) implements Marker {

  public static SparkPlan of(SparkPlan canonicalScan, List<JoinFilter> filters) {
    Set<List<Object>> identities = new HashSet<>();
    filters.forEach(
        one -> identities.add(List.of(one.column(), one.source().identity(), one.sourceColumn())));
    return new FilteredScan(identities).rebuild(Scala.seq(List.of(canonicalScan)));
  }

  @Override
  public SparkPlan rebuild(Seq<SparkPlan> children) {
    return new BellowsMarkerExec(this, children);
  }

  @Override
  public String name() {
    return "BellowsFilteredScan";
  }
}
