package dev.bellows.spark.joinfilter;

import dev.bellows.engine.join.JoinKind;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.JoinLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Decides which exchanges filter which scans. The cheapest selective exchanges go first, and a scan
 * that is filtered makes its own exchange selective in turn, so filters travel along chains of
 * joins. Under adaptive execution this runs again on each new plan.
 */
public final class JoinFilterPlanner {
  private static final int MAX_FILTERS_ON_A_COLUMN = 3;

  /** A possible filter. */
  private record Edge(Lineage.Place source, Lineage.Place target) {
    FileSourceScanExec scan() {
      return (FileSourceScanExec) target.node();
    }

    /** Whether it would be the same filter, were it on the same scan. */
    boolean isLike(Edge other) {
      return target.column() == other.target.column()
          && source.column() == other.source.column()
          && source.node().sameResult(other.source.node());
    }
  }

  /** What is known of a source, with the scans in it that have yet to run. */
  private record Facts(
      List<FileSourceScanExec> scans, long bytes, boolean selective, boolean repeatable) {
    static Facts of(SparkPlan source) {
      List<FileSourceScanExec> scans = Plans.scans(source);
      long bytes = scans.stream().mapToLong(Plans::bytes).sum();
      return new Facts(scans, bytes, Plans.isSelective(source), Plans.isRepeatable(source));
    }
  }

  private final long minScanBytes;
  private final IdentityHashMap<SparkPlan, Facts> facts = new IdentityHashMap<>();
  private final List<Edge> candidates = new ArrayList<>();
  private final List<Edge> chosen = new ArrayList<>();

  private JoinFilterPlanner(long minScanBytes) {
    this.minScanBytes = minScanBytes;
  }

  /** Gives the plan with markers on the chosen scans and exchanges. */
  public static SparkPlan mark(SparkPlan plan, boolean adaptive) {
    SQLConf conf = plan.conf();
    long minScanBytes = Settings.joinFilterMinScanBytes(conf);
    if (!Settings.joinFilters(conf)
        || Plans.scans(plan).stream().allMatch(scan -> Plans.bytes(scan) < minScanBytes)) {
      return plan;
    }
    SparkPlan staged = adaptive ? AggregateSources.separate(plan, minScanBytes) : plan;
    JoinFilterPlanner planner = new JoinFilterPlanner(minScanBytes);
    planner.findCandidates(staged);
    planner.choose(SharedScans.in(staged, adaptive));
    return planner.place(staged, adaptive, planner.newSources());
  }

  private void findCandidates(SparkPlan plan) {
    if (plan instanceof BaseJoinExec join && JoinLayout.obstacle(join).isEmpty()) {
      JoinKind kind = JoinLayout.kindOf(join).orElseThrow();
      for (int i = 0; i < join.leftKeys().size(); i++) {
        Expression left = join.leftKeys().apply(i);
        Expression right = join.rightKeys().apply(i);
        if (Lineage.leftPrunesRight(kind)) {
          addCandidates(Lineage.sources(join.left(), left), Lineage.targets(join.right(), right));
        }
        if (Lineage.rightPrunesLeft(kind)) {
          addCandidates(Lineage.sources(join.right(), right), Lineage.targets(join.left(), left));
        }
      }
    }
    Trees.children(plan).forEach(this::findCandidates);
  }

  private void addCandidates(List<Lineage.Place> sources, List<Lineage.Place> targets) {
    for (Lineage.Place target : targets) {
      for (Lineage.Place source : sources) {
        if (facts.computeIfAbsent(source.node(), Facts::of).repeatable()) {
          candidates.add(new Edge(source, target));
        }
      }
    }
  }

  private void choose(SharedScans shared) {
    candidates.removeIf(edge -> shared.pinned().contains(edge.scan()));
    keepTwinsAlike(candidates, shared);
    candidates.sort(Comparator.comparingLong(edge -> factsOf(edge).bytes()));
    for (int i = 0; i < candidates.size(); i++) {
      if (isSelective(candidates.get(i))) {
        Edge edge = candidates.remove(i);
        if (!isCovered(edge) && !waitsFor(edge, edge.scan(), identitySet())) {
          chosen.add(edge);
          // Cheaper candidates that were passed over may have become selective.
          i = 0;
        }
        i--;
      }
    }
    for (int i = chosen.size() - 1; i >= 0; i--) {
      if (Plans.bytes(chosen.get(i).scan()) < minScanBytes && !feedsFilter(chosen.get(i).scan())) {
        chosen.remove(i);
      }
    }
    keepTwinsAlike(chosen, shared);
  }

  /** Drops the filters that some twin of their scan lacks. */
  private static void keepTwinsAlike(List<Edge> edges, SharedScans shared) {
    IdentityHashMap<SparkPlan, List<Edge>> byScan = new IdentityHashMap<>();
    edges.forEach(edge -> byScan.computeIfAbsent(edge.scan(), scan -> new ArrayList<>()).add(edge));
    edges.removeIf(
        edge ->
            shared
                .twinsOf(edge.scan())
                .anyMatch(
                    twin -> byScan.getOrDefault(twin, List.of()).stream().noneMatch(edge::isLike)));
  }

  private Facts factsOf(Edge edge) {
    return Objects.requireNonNull(facts.get(edge.source().node()));
  }

  private boolean isSelective(Edge edge) {
    return factsOf(edge).selective()
        || chosen.stream().anyMatch(other -> reads(edge, other.scan()));
  }

  private boolean feedsFilter(FileSourceScanExec scan) {
    return chosen.stream().anyMatch(edge -> reads(edge, scan));
  }

  /** Spark's nodes are equal if they look alike, so only identity tells two scans apart. */
  @SuppressWarnings("ReferenceEquality")
  private boolean reads(Edge edge, FileSourceScanExec scan) {
    return factsOf(edge).scans().stream().anyMatch(own -> own == scan);
  }

  /** Whether the column has filters enough, or one from this exchange or one above or below it. */
  @SuppressWarnings("ReferenceEquality")
  private boolean isCovered(Edge edge) {
    SparkPlan source = edge.source().node();
    List<SparkPlan> others =
        chosen.stream()
            .filter(
                other ->
                    other.scan() == edge.scan()
                        && other.target().column() == edge.target().column())
            .map(other -> other.source().node())
            .toList();
    return others.size() >= MAX_FILTERS_ON_A_COLUMN
        || others.stream()
            .anyMatch(
                other ->
                    other.exists(node -> node == source) || source.exists(node -> node == other));
  }

  /** Whether the edge's source cannot finish before the scan has run. */
  private boolean waitsFor(Edge edge, FileSourceScanExec scan, Set<SparkPlan> visited) {
    if (!visited.add(edge.source().node())) {
      return false;
    }
    return reads(edge, scan)
        || chosen.stream()
            .anyMatch(other -> reads(edge, other.scan()) && waitsFor(other, scan, visited));
  }

  private IdentityHashMap<SparkPlan, FilterSource> newSources() {
    IdentityHashMap<SparkPlan, FilterSource> sources = new IdentityHashMap<>();
    chosen.forEach(edge -> sources.putIfAbsent(edge.source().node(), new FilterSource()));
    return sources;
  }

  private SparkPlan place(
      SparkPlan plan, boolean adaptive, IdentityHashMap<SparkPlan, FilterSource> sources) {
    if (plan instanceof FileSourceScanExec scan) {
      return placeOnScan(scan, adaptive, sources);
    }
    SparkPlan rebuilt = plan.mapChildren(child -> place(child, adaptive, sources));
    FilterSource source = sources.get(plan);
    return source == null ? rebuilt : source.watch(rebuilt);
  }

  @SuppressWarnings("ReferenceEquality")
  private SparkPlan placeOnScan(
      FileSourceScanExec scan, boolean adaptive, IdentityHashMap<SparkPlan, FilterSource> sources) {
    List<JoinFilter> filters = new ArrayList<>();
    List<SparkPlan> children = new ArrayList<>(List.of(scan));
    for (Edge edge : chosen) {
      if (edge.scan() == scan) {
        SparkPlan exchange = edge.source().node();
        FilterSource source = Objects.requireNonNull(sources.get(exchange));
        int column = edge.target().column();
        String name =
            scan.output().apply(column) + " IN " + exchange.output().apply(edge.source().column());
        filters.add(new JoinFilter(name, column, source, edge.source().column()));
        if (adaptive && !FilterSource.isDone(exchange)) {
          children.add(Gate.waitingFor(source));
        }
      }
    }
    return filters.isEmpty() ? scan : new FilterTarget(filters).rebuild(Scala.seq(children));
  }

  static Set<SparkPlan> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
