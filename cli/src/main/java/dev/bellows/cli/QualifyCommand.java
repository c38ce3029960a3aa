package dev.bellows.cli;

import dev.bellows.bench.TextTable;
import dev.bellows.cli.qualify.EventLog;
import dev.bellows.cli.qualify.LoggedQueries;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Estimates what Bellows could take over in a job that has run without it. */
@Command(
    name = "qualify",
    description =
        "Rank the queries in Spark's event logs by their time in operators that Bellows has.")
final class QualifyCommand implements Callable<Integer> {
  private static final int LONGEST_DESCRIPTION = 60;

  @Parameters(
      paramLabel = "EVENT_LOG",
      arity = "1..*",
      description = "An application's log, plain, compressed or rolled, or a folder of such logs.")
  List<String> paths = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    List<LoggedQueries.Query> queries = new ArrayList<>();
    for (String path : paths) {
      for (EventLog log : EventLog.at(new Path(path))) {
        LoggedQueries logged = new LoggedQueries(log.name());
        log.forEach(logged::add);
        queries.addAll(logged.all());
      }
    }
    if (queries.isEmpty()) {
      System.out.println("No SQL or DataFrame query ran any task.");
      return 0;
    }
    TextTable table = new TextTable(column -> column >= 1 && column <= 4);
    table.add(
        List.of(
            "Application",
            "Query",
            "Tasks, s",
            "Accelerable, s",
            "%",
            "Description",
            "Left to Spark"));
    queries.sort(Comparator.comparing(LoggedQueries.Query::acceleratedSeconds).reversed());
    queries.forEach(query -> table.add(rowOf(query)));
    table.print(System.out);
    return 0;
  }

  private static List<String> rowOf(LoggedQueries.Query query) {
    return List.of(
        query.application(),
        String.valueOf(query.id()),
        String.format(Locale.ROOT, "%.1f", query.seconds()),
        String.format(Locale.ROOT, "%.1f", query.acceleratedSeconds()),
        String.format(Locale.ROOT, "%.0f", 100 * query.acceleratedSeconds() / query.seconds()),
        StringUtils.abbreviate(oneLine(query.description()), LONGEST_DESCRIPTION),
        oneLine(String.join(", ", query.others())));
  }

  private static String oneLine(String text) {
    return text.replaceAll("[\\s\\p{Cc}]+", " ").strip();
  }
}
