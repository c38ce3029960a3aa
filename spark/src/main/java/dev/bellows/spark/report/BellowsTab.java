package dev.bellows.spark.report;

import com.codahale.metrics.MetricRegistry;
import dev.bellows.Build;
import dev.bellows.bridge.Pages;
import dev.bellows.bridge.Section;
import dev.bellows.spark.fault.DriverFaults;
import dev.bellows.spark.interop.Scala;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.ui.SparkUITab;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.ui.WebUIPage;
import scala.Function0;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.xml.Node;

/** The page in Spark's UI that shows what was accelerated, and the GPUs' health. */
public final class BellowsTab extends SparkUITab {
  private final QueryLog log = new QueryLog();
  private final MetricRegistry metrics;

  private BellowsTab(SparkUI ui, MetricRegistry metrics) {
    super(ui, "bellows");
    this.metrics = metrics;
    attachPage(
        new WebUIPage("") {
          @Override
          public Seq<Node> render(HttpServletRequest request) {
            return framed(
                request,
                Pages.content(
                    "Bellows " + Build.describe(), Scala.seq(List.of(health(), queries()))));
          }
        });
  }

  /** The metrics are the driver's. */
  public static void attach(SparkUI ui, SparkContext context, MetricRegistry metrics) {
    BellowsTab tab = new BellowsTab(ui, metrics);
    context.addSparkListener(tab.log);
    ui.attachTab(tab);
  }

  /** Spark's frame is closed to Scala, and its releases differ in how many last flags it has. */
  @SuppressWarnings("unchecked")
  private Seq<Node> framed(HttpServletRequest request, Seq<Node> content) {
    Method frame =
        Arrays.stream(UIUtils.class.getMethods())
            .filter(method -> method.getName().equals("headerSparkPage"))
            .findFirst()
            .orElseThrow();
    Function0<Seq<Node>> body = () -> content;
    Object[] arguments =
        Stream.concat(
                Stream.of(request, "Bellows", body, this, Option.empty()),
                Stream.generate(() -> false))
            .limit(frame.getParameterCount())
            .toArray();
    try {
      return (Seq<Node>) frame.invoke(null, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Spark's UI has changed", e);
    }
  }

  private Section health() {
    List<String> row =
        List.of(
            gauge("gpuFaults"),
            gauge("gpuExecutorExits"),
            gauge("gpuCardsRetired"),
            listOf(DriverFaults.suspectCards()),
            listOf(DriverFaults.bannedKernels()));
    return section(
        "GPU health",
        List.of(
            "Faults",
            "Executors that exited",
            "Cards retired",
            "Cards that had a fault",
            "Kernels left to the CPU"),
        List.of(row));
  }

  private Section queries() {
    return section(
        "Latest queries",
        List.of("ID", "Description", "Seconds", "Accelerated", "Left to Spark", "Trial"),
        log.entries().stream()
            .map(
                entry ->
                    List.of(
                        String.valueOf(entry.id()),
                        entry.description(),
                        String.format(Locale.ROOT, "%.2f", entry.seconds()),
                        entry.coverage().share(),
                        listOf(entry.coverage().reasons()),
                        entry.finding()))
            .toList());
  }

  private String gauge(String name) {
    return String.valueOf(Objects.requireNonNull(metrics.getGauges().get(name)).getValue());
  }

  private static String listOf(Collection<String> lines) {
    return lines.isEmpty() ? "none" : String.join("\n", new TreeSet<>(lines));
  }

  private static Section section(String title, List<String> headings, List<List<String>> rows) {
    return new Section(
        title, Scala.seq(headings), Scala.seq(rows.stream().<Seq<String>>map(Scala::seq).toList()));
  }
}
