package dev.bellows.bench;

import com.google.errorprone.annotations.FormatMethod;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The engines' totals as bars, in SVG. Its text is all ours: names of suites and of engines. */
public record Chart(Setup setup, List<EngineResult> results) {
  private static final int LINE = 22;
  private static final int LABEL_WIDTH = 150;
  private static final int LONGEST_BAR = 420;

  private record Bar(String label, double seconds, boolean ours) {}

  public String toSvg() throws IOException {
    List<Bar> bars = bars();
    double slowest = bars.stream().mapToDouble(Bar::seconds).max().orElse(1);
    StringBuilder svg =
        new StringBuilder(
            line(
                """
        <svg xmlns="http://www.w3.org/2000/svg" width="640" height="%d" font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        <text x="8" y="18" font-weight="bold">%s, scale %s: seconds in total</text>""",
                LINE * (bars.size() + 1) + 12,
                setup.data().suite().title,
                TableFolder.format(setup.data().scale().orElse(0))));
    for (int i = 0; i < bars.size(); i++) {
      svg.append(draw(bars.get(i), LINE * (i + 1) + 8, slowest));
    }
    return svg.append("</svg>\n").toString();
  }

  private List<Bar> bars() {
    List<Bar> bars = new ArrayList<>();
    for (int pass : IntStream.of(1, setup.passes()).distinct().toArray()) {
      for (EngineResult result : results) {
        bars.add(
            new Bar(
                result.engine() + (pass == 1 ? ", cold" : ", warm"),
                result.seconds(setup.queries(), pass),
                result.engine().isBellows()));
      }
    }
    return bars;
  }

  private static String draw(Bar bar, int top, double slowest) {
    long width = Math.round(LONGEST_BAR * bar.seconds / slowest);
    return line("<text x=\"8\" y=\"%d\">%s</text>", top + 13, bar.label)
        + line(
            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"17\" fill=\"%s\"/>",
            LABEL_WIDTH, top, width, bar.ours ? "#d9480f" : "#868e96")
        + line(
            "<text x=\"%d\" y=\"%d\">%.1f</text>", LABEL_WIDTH + width + 6, top + 13, bar.seconds);
  }

  @FormatMethod
  private static String line(String format, Object... values) {
    return String.format(Locale.ROOT, format, values) + "\n";
  }
}
