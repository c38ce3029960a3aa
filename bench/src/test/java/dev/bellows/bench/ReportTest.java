package dev.bellows.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.result.Answer;
import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.FinalPlan;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final Query QUERY = Query.tpch(1);
  private static final Setup SETUP =
      new Setup(
          new TableFolder(Suite.TPCH, Path.of("data")),
          List.of(QUERY),
          2,
          "local[2]",
          1024,
          16,
          Map.of(),
          List.of(),
          Map.of(),
          Cores.all());

  @Test
  void theChartsBarsAreInProportionToTheTotals() throws Exception {
    String svg =
        new Chart(SETUP, List.of(result(Engine.SPARK, 12, 8), result(Engine.BELLOWS, 3, 1)))
            .toSvg();
    assertThat(svg)
        .containsSubsequence(
            "spark, cold",
            "width=\"420\"",
            ">12.0<",
            "bellows, cold",
            "width=\"105\"",
            ">3.0<",
            "spark, warm",
            "width=\"280\"",
            "bellows, warm",
            "width=\"35\"",
            ">1.0<");
  }

  @Test
  void eachPassIsComparedWithTheCometThatWasFasterInIt() {
    assertThat(
            lines(
                result(Engine.SPARK, 12, 8),
                result(Engine.COMET, 4, 3),
                result(Engine.COMET_HASH, 5, 2.5),
                result(Engine.BELLOWS, 2, 1)))
        .containsSubsequence(
            "query spark comet comet-hash bellows spark/bellows comet/bellows",
            "total 12.00 4.00 5.00 2.00 6.00x 2.00x",
            "query spark comet comet-hash bellows spark/bellows comet-hash/bellows",
            "total 8.00 3.00 2.50 1.00 8.00x 2.50x",
            "bellows 2.00 GB",
            "Every answer matches stock Spark's.");
  }

  @Test
  void anEngineThatFailedHasNoTotalAndIsNotTheFastest() {
    EngineResult failed = new EngineResult(Engine.COMET, List.of(), List.of("comet: crashed"));
    assertThat(lines(failed, result(Engine.COMET_HASH, 6, 3), result(Engine.BELLOWS, 2, 1)))
        .contains("total - 6.00 2.00 3.00x", "FAILED comet: crashed")
        .noneMatch(line -> line.startsWith("Every answer"));
  }

  @Test
  void theDevicesAreComparedWithEachOtherAndWithSparksOnlyPass() {
    FinalPlan onGpu = new FinalPlan(List.of(), Map.of("Scan", 6000L, "Sort", 4L), Map.of());
    List<QueryRun> gpuRuns = List.of(run(1, 6), run(2, 1, onGpu));
    assertThat(
            lines(
                new EngineResult(Engine.SPARK, List.of(run(1, 12)), List.of()),
                result(Engine.CPU, 3, 2),
                result(Engine.AUTO, 3, 1.6),
                new EngineResult(Engine.GPU, gpuRuns, List.of())))
        .containsSubsequence(
            "total 12.00 3.00 3.00 6.00 0.50x 1.00x 2.00x 0 0",
            "query spark (cold) cpu auto gpu cpu/gpu cpu/auto spark/gpu auto: GPU rows gpu: GPU rows",
            "total 12.00 2.00 1.60 1.00 2.00x 1.25x 12.00x 0 6,004");
  }

  private static EngineResult result(Engine engine, double cold, double warm) {
    return new EngineResult(engine, List.of(run(1, cold), run(2, warm)), List.of());
  }

  private static QueryRun run(int pass, double seconds) {
    return run(pass, seconds, FinalPlan.NONE);
  }

  private static QueryRun run(int pass, double seconds, FinalPlan plan) {
    Answer empty = new Answer(List.of(), List.of(), List.of());
    return new QueryRun(QUERY, pass, new Execution(seconds, empty, plan), null, (long) pass << 30);
  }

  private static List<String> lines(EngineResult... results) {

    ByteArrayOutputStream text = new ByteArrayOutputStream();
    new Report(SETUP, List.of(results)).print(new PrintStream(text, true, UTF_8));
    return text.toString(UTF_8).lines().map(line -> line.replaceAll(" +", " ")).toList();
  }
}
