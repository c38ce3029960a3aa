package dev.bellows.spark.learn.mllib;

import dev.bellows.learn.als.HalfStep;
import dev.bellows.learn.als.Ratings;
import dev.bellows.learn.check.DenseCheck;
import dev.bellows.learn.data.Ints;
import dev.bellows.learn.linear.Instances;
import dev.bellows.spark.learn.call.Devices;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.mllib.optimization.NNLS;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.random.XORShiftRandom;
import scala.Tuple2;

/**
 * Alternating least squares, from MLlib's start. Factors stay on the executors: at each half step,
 * a block sends each block of the other side just those that it needs.
 */
public final class Factoring implements AutoCloseable {
  private final HalfStep step;
  private final boolean nonnegative;
  private final int userBlocks;
  private final Devices devices;
  private final Side users;
  private final Side items;

  /**
   * Each partition is a block.
   *
   * @param ratings the arrays of its {@link Ratings}
   * @param wanted for each of the other side's blocks in turn, the places of the members that it
   *     needs
   */
  private record Side(JavaRDD<Object> ratings, JavaRDD<int[]> wanted) {}

  /** Factors, which are still to be computed. */
  public record Result(
      JavaRDD<Tuple2<Integer, float[]>> users, JavaRDD<Tuple2<Integer, float[]>> items) {}

  public Factoring(
      RatingParts parts,
      int userBlocks,
      int itemBlocks,
      HalfStep step,
      boolean nonnegative,
      StorageLevel level) {
    this.step = step;
    this.nonnegative = nonnegative;
    this.userBlocks = userBlocks;
    int ofUsers = parts.fewestBlocks(userBlocks, step.rank());
    int ofItems = parts.fewestBlocks(itemBlocks, step.rank());
    JavaRDD<Object> byUser = blocksOf(parts.dealt(true, ofUsers), ofItems).persist(level);
    JavaRDD<Object> byItem = blocksOf(parts.dealt(false, ofItems), ofUsers).persist(level);
    devices = Devices.of(byUser.context());
    users = new Side(byUser, wantedBy(byItem, byUser).persist(level));
    items = new Side(byItem, wantedBy(byUser, byItem).persist(level));
  }

  /** There is at least one round. */
  public Result run(int rounds, long seed) {
    JavaRDD<float[]> ofUsers =
        start(users.ratings, userBlocks, step.rank(), new XORShiftRandom(seed).nextLong());
    JavaRDD<float[]> ofItems = ofUsers;
    for (int round = 0; round < rounds; round++) {
      ofItems = solve(ofUsers, users, items);
      ofUsers = solve(ofItems, items, users);
    }
    return new Result(rowsOf(users, ofUsers, step.rank()), rowsOf(items, ofItems, step.rank()));
  }

  @Override
  public void close() {
    for (Side side : List.of(users, items)) {
      side.ratings.unpersist(false);
      side.wanted.unpersist(false);
    }
  }

  private static JavaRDD<Object> blocksOf(JavaRDD<int[]> parts, int partnerBlocks) {
    return parts.mapPartitions(own -> Ratings.of(listOf(own), partnerBlocks).toArrays().iterator());
  }

  private static JavaRDD<int[]> wantedBy(JavaRDD<Object> askers, JavaRDD<Object> owners) {
    int blocks = owners.getNumPartitions();
    JavaRDD<Tuple2<Integer, int[]>> requests =
        send(
            askers.mapPartitions(
                arrays -> {
                  List<Ints> ids = Stream.generate(Ints::new).limit(blocks).toList();
                  Arrays.stream(Ratings.ofArrays(listOf(arrays)).partnerIds())
                      .forEach(id -> ids.get(Math.floorMod(id, blocks)).add(id));
                  return ids.stream().map(Ints::toArray).iterator();
                }),
            blocks);
    return owners.zipPartitions(
        requests,
        (arrays, received) -> {
          int[] own = Ratings.ofArrays(listOf(arrays)).ids();
          return inOrder(received).stream()
              .map(ids -> Arrays.stream(ids).map(id -> Arrays.binarySearch(own, id)).toArray())
              .iterator();
        });
  }

  /** Each of MLlib's blocks has its own generator, and lies whole in one of ours. */
  private static JavaRDD<float[]> start(JavaRDD<Object> ratings, int blocks, int rank, long seed) {
    return ratings.mapPartitions(
        arrays -> {
          Map<Integer, XORShiftRandom> generators = new HashMap<>();
          int[] ids = Ratings.ofArrays(listOf(arrays)).ids();
          float[] factors = new float[Math.multiplyExact(ids.length, rank)];
          for (int at = 0; at < factors.length; at += rank) {
            XORShiftRandom random =
                generators.computeIfAbsent(
                    Math.floorMod(ids[at / rank], blocks),
                    block ->
                        new XORShiftRandom(
                            scala.util.hashing.package$.MODULE$.byteswap64(seed ^ block)));
            for (int i = at; i < at + rank; i++) {
              factors[i] = (float) random.nextGaussian();
            }
            Instances.ALGEBRA.sscal(
                rank, 1 / Instances.ALGEBRA.snrm2(rank, factors, at, 1), factors, at, 1);
          }
          return List.of(factors).iterator();
        });
  }

  private JavaRDD<float[]> solve(JavaRDD<float[]> fixed, Side from, Side to) {
    HalfStep own = step;
    boolean bounded = nonnegative;
    Devices placement = devices;
    JavaRDD<Tuple2<float[], double[]>> messages =
        fixed.zipPartitions(
            from.wanted,
            (all, wanted) -> {
              float[] factors = all.next();
              double[] squares = own.squares(factors);
              return listOf(wanted).stream()
                  .map(places -> new Tuple2<>(select(factors, places, own.rank()), squares))
                  .iterator();
            });
    return to.ratings.zipPartitions(
        send(messages, to.ratings.getNumPartitions()),
        (arrays, received) -> {
          Ratings ratings = Ratings.ofArrays(listOf(arrays));
          FloatBuffer partners =
              FloatBuffer.allocate(Math.multiplyExact(ratings.partnerIds().length, own.rank()));
          double[] squares = own.squares(new float[0]);
          for (Tuple2<float[], double[]> message : inOrder(received)) {
            partners.put(message._1());
            Arrays.setAll(squares, i -> squares[i] + message._2()[i]);
          }
          if (partners.hasRemaining()) {
            throw new IllegalStateException(
                "The ratings came out differently when they were computed again. Checkpoint them first.");
          }
          return List.of(
                  bounded
                      ? own.solve(ratings, partners.array(), squares, nonnegativeSolver(own.rank()))
                      : own.solve(
                          ratings, partners.array(), squares, placement.open(), DenseCheck::trusts))
              .iterator();
        });
  }

  private static HalfStep.Solver nonnegativeSolver(int rank) {
    NNLS.Workspace workspace = NNLS.createWorkspace(rank);
    return (matrix, vector) -> NNLS.solve(matrix, vector, workspace);
  }

  private static JavaRDD<Tuple2<Integer, float[]>> rowsOf(
      Side side, JavaRDD<float[]> factors, int rank) {
    return side.ratings.zipPartitions(
        factors,
        (arrays, all) -> {
          int[] ids = Ratings.ofArrays(listOf(arrays)).ids();
          float[] values = all.next();
          return IntStream.range(0, ids.length)
              .mapToObj(
                  i -> new Tuple2<>(ids[i], Arrays.copyOfRange(values, i * rank, (i + 1) * rank)))
              .iterator();
        });
  }

  /**
   * Each partition has a message for each block in turn. They arrive with their senders' numbers.
   */
  private static <T> JavaRDD<Tuple2<Integer, T>> send(JavaRDD<T> messages, int blocks) {
    JavaRDD<Tuple2<Integer, Tuple2<Integer, T>>> addressed =
        messages.mapPartitionsWithIndex(
            (sender, own) ->
                IntStream.range(0, blocks)
                    .mapToObj(block -> new Tuple2<>(block, new Tuple2<>(sender, own.next())))
                    .iterator(),
            false);
    return JavaPairRDD.fromJavaRDD(addressed).partitionBy(new HashPartitioner(blocks)).values();
  }

  private static <T> List<T> inOrder(Iterator<Tuple2<Integer, T>> received) {
    return listOf(received).stream()
        .sorted(Comparator.comparing(Tuple2::_1))
        .map(Tuple2::_2)
        .toList();
  }

  private static float[] select(float[] factors, int[] places, int rank) {
    FloatBuffer chosen = FloatBuffer.allocate(places.length * rank);
    Arrays.stream(places).forEach(place -> chosen.put(factors, place * rank, rank));
    return chosen.array();
  }

  private static <T> List<T> listOf(Iterator<T> values) {
    List<T> all = new ArrayList<>();
    values.forEachRemaining(all::add);
    return all;
  }
}
