package dev.bellows.spark.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.TestCard;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Threshold;
import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.hdbscan.CondensedTree;
import dev.bellows.learn.hdbscan.Density;
import dev.bellows.learn.hdbscan.Distinct;
import dev.bellows.learn.hdbscan.Labelling;
import dev.bellows.learn.hdbscan.LocalSearches;
import dev.bellows.learn.hdbscan.NeighborCheck;
import dev.bellows.learn.hdbscan.Selection;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Without Spark, so that it runs wherever the device tests do. */
@Tag("gpu")
public class GpuNeighborsTest {
  private static final int PROCESSES = 8;
  private static final int FITS = 100;
  private static final int STREAMS = 4;

  private final Set<Object> places = ConcurrentHashMap.newKeySet();

  /** One process of the load. It ends with a status other than 0 if any fit is not the CPU's. */
  public static void main(String[] arguments) throws Exception {
    GpuNeighborsTest test = new GpuNeighborsTest();
    ForkJoinPool threads = new ForkJoinPool(STREAMS);
    threads
        .submit(
            () ->
                IntStream.range(0, FITS)
                    .parallel()
                    .forEach(fit -> test.assertSameClusters(blobs(100, 2, fit), null)))
        .get();
    assertThat(test.places).containsOnly("device");
    System.exit(0);
  }

  @Test
  void aSoundCardPassesTheCheck() {
    assertThat(NeighborCheck.trusts(TestCard.device())).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void findsTheCpusNeighbors(Distance distance) {
    Points points =
        new Points(
            7,
            new SplittableRandom(1)
                .ints(7 * 900, 0, 3)
                .mapToDouble(value -> value / 7.0)
                .toArray());
    Index index =
        new Index(distance, points, new SplittableRandom(2).longs(900).toArray(), new int[900]);
    List<Nearest> both =
        Stream.of(Offloader.NONE, onDevice(new Threshold(70, false)))
            .map(
                offloader -> {
                  Nearest nearest = new Nearest(200, 9);
                  nearest.search(index, points.range(0, 200), offloader, device -> true);
                  return nearest.sorted();
                })
            .toList();
    assertThat(both.get(1)).usingRecursiveComparison().isEqualTo(both.get(0));
    assertThat(places).containsOnly("device");
  }

  @Test
  void findsTheCpusClusters() {
    assertSameClusters(blobs(900, 6, 1), new Threshold(400, false));
    assertThat(places).containsOnly("device");
    assertThat(TestCard.device().bytesInUse()).isZero();
  }

  /** Each process has its own order of the stand-in's streams. */
  @Tag("long")
  @Test
  void manyProcessesFitAtOnce() throws Exception {
    List<Process> processes = new ArrayList<>();
    for (int seed = 0; seed < PROCESSES; seed++) {
      ProcessBuilder process =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:TieredStopAtLevel=1",
              "-Xmx256m",
              "-Dbellows.gpu.exactBuffers=true",
              "-Dbellows.root=" + System.getProperty("bellows.root"),
              "-cp",
              System.getProperty("java.class.path"),
              getClass().getName());
      process.environment().put("BELLOWS_STAND_IN_SEED", String.valueOf(seed));
      processes.add(
          process
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start());
    }
    for (Process process : processes) {
      assertThat(process.waitFor()).isZero();
    }
  }

  private void assertSameClusters(Points points, Threshold maximum) {
    assertThat(fit(points, onDevice(maximum))).isEqualTo(fit(points, Offloader.NONE));
  }

  private Offloader onDevice(Threshold maximum) {
    Policy policy = new Policy(TestCard.device(), true, null, maximum);
    return new Offloader(
        () -> Optional.of(policy),
        (reason, rows) -> places.add(reason == null ? "device" : reason));
  }

  private static List<Object> fit(Points points, Offloader offloader) {
    Density.Indexed indexed = Density.Indexed.of(Distance.EUCLIDEAN, Distinct.of(points));
    Density density =
        Density.fit(indexed, 5, 1, new LocalSearches(indexed, offloader, device -> true));
    int[] labels =
        Labelling.of(new CondensedTree(density, 5), new Selection(5, false, 0, 0, false)).labels();
    assertThat(labels).contains(0, 1, 2);
    return List.of(
        IntBuffer.wrap(labels),
        IntBuffer.wrap(density.tree().froms()),
        DoubleBuffer.wrap(density.tree().weights()));
  }

  private static Points blobs(int rows, int width, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return new Points(
        width,
        IntStream.range(0, rows * width)
            .mapToDouble(at -> random.nextGaussian() + 15 * (at / width % 3))
            .toArray());
  }
}
