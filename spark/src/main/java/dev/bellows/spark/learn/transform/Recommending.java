package dev.bellows.spark.learn.transform;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.hdbscan.NeighborCheck;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.learn.call.Devices;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.ml.recommendation.ALSModel;
import org.apache.spark.sql.execution.MapPartitionsExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Function1;
import scala.Tuple3;
import scala.Tuple4;
import scala.collection.Iterator;

/**
 * The heart of {@code ALSModel}'s recommendations: for each pair of blocks,
 * [ids][factors][ids][factors], the first's members' best partners in the second, as
 * [id][id][score].
 */
public record Recommending(
    Function1<Iterator<Object>, Iterator<Object>> stock, int rank, int count, Devices devices)
    implements Function1<Iterator<Object>, Iterator<Object>>, Serializable {
  /** MLlib's takes less memory for lists that are a large part of a block. */
  private static final int MOST_PARTNERS = 256;

  /** Swaps this in for MLlib's function. */
  public static SparkPlan inPlan(SparkPlan plan) {
    SparkPlan node = plan.mapChildren(Recommending::inPlan);
    if (!(node instanceof MapPartitionsExec map)) {
      return node;
    }
    return Closure.of(map.func())
        .filter(
            closure ->
                closure.method().contains("recommendForAll")
                    && closure.holds(ALSModel.class, Integer.class))
        .map(
            closure ->
                new Recommending(
                    map.func(),
                    closure.held(0, ALSModel.class).rank(),
                    closure.held(1, Integer.class),
                    Devices.of(map.sparkContext())))
        .filter(ours -> ours.count > 0 && ours.count <= MOST_PARTNERS)
        .map(ours -> ours.inPlaceOf(map))
        .orElse(node);
  }

  @Override
  public Iterator<Object> apply(Iterator<Object> pairs) {
    Offloader offloader = devices.open();
    return pairs.flatMap(
        pair -> best(pair, offloader).orElseGet(() -> stock.apply(Scala.single(pair))));
  }

  @Override
  public String toString() {
    return "BellowsRecommend";
  }

  private SparkPlan inPlaceOf(MapPartitionsExec map) {
    SparkPlan ours = new MapPartitionsExec(this, map.outputObjAttr(), map.child());
    ours.copyTagsFrom(map);
    return ours;
  }

  private Optional<Iterator<Object>> best(Object pair, Offloader offloader) {
    if (pair instanceof Tuple4<?, ?, ?, ?> blocks
        && blocks._1() instanceof int[] ids
        && blocks._3() instanceof int[] partnerIds) {
      return pointsOf(blocks._2(), ids)
          .flatMap(
              members ->
                  pointsOf(blocks._4(), partnerIds)
                      .map(partners -> best(ids, members, partnerIds, partners, offloader)));
    }
    return Optional.empty();
  }

  private Iterator<Object> best(
      int[] ids, Points members, int[] partnerIds, Points partners, Offloader offloader) {
    // Of partners with one score, MLlib prefers the greater id.
    long[] order = Arrays.stream(partnerIds).mapToLong(id -> -(long) id).toArray();
    Nearest nearest = new Nearest(ids.length, Math.min(count, partnerIds.length));
    nearest.search(
        new Index(Distance.INNER_PRODUCT, partners, order, new int[order.length]),
        members,
        offloader,
        NeighborCheck::trusts);
    return Iterator.tabulate(
        ids.length * nearest.count,
        (Object place) -> {
          int member = (Integer) place / nearest.count;
          int turn = (Integer) place % nearest.count;
          return new Tuple3<>(
              ids[member],
              (int) -nearest.id(member, turn),
              (float) Distance.INNER_PRODUCT.ofCost(nearest.cost(member, turn)));
        });
  }

  /** Empty unless there are factors, all finite and of the model's rank. */
  private Optional<Points> pointsOf(Object block, int[] ids) {
    if (!(block instanceof float[] factors)
        || ids.length == 0
        || factors.length != (long) ids.length * rank) {
      return Optional.empty();
    }
    double[] values = new double[factors.length];
    Arrays.setAll(values, at -> factors[at] + 0.0);
    return Arrays.stream(values).allMatch(Double::isFinite)
        ? Optional.of(new Points(rank, values))
        : Optional.empty();
  }
}
