package dev.bellows.spark.learn.gang;

import dev.bellows.spark.interop.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/**
 * A partition for each worker, whose task is that worker. It depends on the shuffles below the
 * workers' data.
 */
final class Seats extends RDD<Tuple2<Integer, Integer>> {
  private static final long serialVersionUID = 1;

  private final Orders orders;

  private record Seat(int index) implements Partition {}

  Seats(SparkContext context, Orders orders) {
    super(
        context,
        Scala.seq(
            orders.job().deals().stream()
                .flatMap(deal -> deal.shuffles().stream())
                .distinct()
                .toList()),
        Scala.tag(Tuple2.class));
    this.orders = orders;
  }

  @Override
  public Partition[] getPartitions() {
    return IntStream.range(0, orders.workers()).mapToObj(Seat::new).toArray(Partition[]::new);
  }

  /** Outside a barrier stage, a task that waited for its place would keep the others waiting. */
  @Override
  public Seq<String> getPreferredLocations(Partition seat) {
    boolean matters = orders.barrier() && !context().isLocal();
    return Scala.seq(
        matters
            ? orders.job().deals().get(0).placesOf(seat.index() * orders.threads())
            : List.of());
  }

  @Override
  public boolean isBarrier() {
    return orders.barrier();
  }

  @Override
  public scala.collection.Iterator<Tuple2<Integer, Integer>> compute(
      Partition seat, TaskContext task) {
    new Worker(orders, seat.index(), task).run();
    return Scala.single(new Tuple2<>(0, seat.index()));
  }
}
