package dev.bellows.bench;

import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.Suite;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The benchmark's tables: one for the cold pass and, if there were more, one for the last. */
public record Report(Setup setup, List<EngineResult> results) {
  private record Column(String title, String format, ToDoubleFunction<List<Query>> valueOfQueries) {
    String cell(List<Query> queries) {
      return number(format, valueOfQueries.applyAsDouble(queries));
    }
  }

  public List<String> problems() {
    return results.stream().flatMap(result -> result.problems().stream()).toList();
  }

  public void print(PrintStream out) {
    out.printf(
        "%n%s in %s%n%s, %d shuffle partitions, %d MB for each engine, Java %s%n",
        setup.data().suite().title,
        setup.data().folder(),
        setup.master(),
        setup.partitions(),
        setup.memoryMebibytes(),
        System.getProperty("java.version"));
    out.println(setup.cores().description());
    out.printf("%nCold: seconds, in the first pass of a fresh JVM%n");
    times(1).print(out);
    if (setup.passes() > 1) {
      out.printf("%nWarm: seconds, in pass %d%n", setup.passes());
      times(setup.passes()).print(out);
    }
    out.printf("%nPeak resident memory%s%n", setup.localCluster() ? " of the driver" : "");
    memory().print(out);
    out.println();
    if (problems().isEmpty()) {
      out.println("Every answer matches stock Spark's.");
    }
    problems().forEach(problem -> out.println("FAILED " + problem));
  }

  private TextTable times(int pass) {
    List<Column> columns = columns(pass);
    TextTable table = new TextTable(column -> column > 0);
    table.add(row("query", columns, Column::title));
    for (Query query : inOrder(pass)) {
      table.add(row(query.name(), columns, column -> column.cell(List.of(query))));
    }
    table.add(row("total", columns, column -> column.cell(setup.queries())));
    return table;
  }

  /** Features come with the smallest gain over Spark first. */
  private List<Query> inOrder(int pass) {
    return speedup(pass, Engine.BELLOWS, Engine.SPARK)
        .filter(gain -> setup.data().suite() == Suite.FEATURES)
        .map(
            gain ->
                setup.queries().stream()
                    .sorted(
                        Comparator.comparingDouble(
                            query -> gain.valueOfQueries.applyAsDouble(List.of(query))))
                    .toList())
        .orElse(setup.queries());
  }

  private List<Column> columns(int pass) {
    List<Column> columns = new ArrayList<>();
    for (EngineResult result : results) {
      String title = result.engine() + (passOf(result, pass) == pass ? "" : " (cold)");
      columns.add(new Column(title, "%.2f", queries -> seconds(result, queries, pass)));
    }
    speedup(pass, Engine.BELLOWS, Engine.SPARK).ifPresent(columns::add);
    speedup(pass, Engine.BELLOWS, Engine.COMET, Engine.COMET_HASH).ifPresent(columns::add);
    speedup(pass, Engine.GPU, Engine.CPU).ifPresent(columns::add);
    speedup(pass, Engine.AUTO, Engine.CPU).ifPresent(columns::add);
    speedup(pass, Engine.GPU, Engine.SPARK).ifPresent(columns::add);
    for (EngineResult result : results) {
      if (result.engine() == Engine.AUTO || result.engine() == Engine.GPU) {
        columns.add(
            new Column(
                result.engine() + ": GPU rows", "%,.0f", queries -> result.gpuRows(queries, pass)));
      }
    }
    return columns;
  }

  /** Over the fastest of these peers, if both sides ran. */
  private Optional<Column> speedup(int pass, Engine engine, Engine... peers) {
    return fastest(pass, engine)
        .flatMap(ours -> fastest(pass, peers).map(peer -> ratio(peer, ours, pass)));
  }

  private static Column ratio(EngineResult peer, EngineResult ours, int pass) {
    return new Column(
        peer.engine() + "/" + ours.engine(),
        "%.2fx",
        queries -> seconds(peer, queries, pass) / seconds(ours, queries, pass));
  }

  private static double seconds(EngineResult result, List<Query> queries, int pass) {
    return result.seconds(queries, passOf(result, pass));
  }

  /** An engine that was asked for one pass only shows that pass in both tables. */
  private static int passOf(EngineResult result, int pass) {
    return result.passes() == 1 && result.problems().isEmpty() ? 1 : pass;
  }

  /** Of these engines, the one with the lowest total. NaN, for one that failed, sorts last. */
  private Optional<EngineResult> fastest(int pass, Engine... engines) {
    return results.stream()
        .filter(result -> List.of(engines).contains(result.engine()))
        .min(Comparator.comparingDouble(result -> result.seconds(setup.queries(), pass)));
  }

  private TextTable memory() {
    TextTable table = new TextTable(column -> column > 0);
    for (EngineResult result : results) {
      double gibibytes = result.peakBytes() == 0 ? Double.NaN : result.peakBytes() / 0x1p30;
      table.add(List.of(result.engine().toString(), number("%.2f GB", gibibytes)));
    }
    return table;
  }

  private static List<String> row(
      String label, List<Column> columns, Function<Column, String> cell) {
    List<String> row = new ArrayList<>(List.of(label));
    columns.stream().map(cell).forEach(row::add);
    return row;
  }

  private static String number(String format, double value) {
    return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, format, value);
  }
}
