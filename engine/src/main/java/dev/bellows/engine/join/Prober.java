package dev.bellows.engine.join;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.hash.KeyHasher;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches probe batches against a table, and remembers which rows on each side found a partner. */
abstract class Prober {
  protected final JoinTable table;
  protected final Pairs pairs;
  protected final JoinKind.Keep keepProbe;
  protected final int[] ids = new int[Batch.MAX_ROWS];
  protected final boolean[] probeMatched = new boolean[Batch.MAX_ROWS];

  /** Empty unless the join needs to know. */
  protected final boolean[] buildMatched;

  protected final TaskScope scope;
  protected @Nullable Failure failure;

  private final JoinPlan plan;
  private final boolean buildLeft;
  private final KeyHasher hasher = new KeyHasher();

  Prober(JoinPlan plan, JoinTable table, boolean buildLeft, boolean lastPass, TaskScope scope) {
    this.plan = plan;
    this.table = table;
    this.buildLeft = buildLeft;
    this.scope = scope;
    pairs = new Pairs(plan, table, buildLeft, scope);
    keepProbe = lastPass ? plan.kind().keep(!buildLeft) : JoinKind.Keep.NONE;
    boolean tracksBuild = plan.kind().keep(buildLeft) != JoinKind.Keep.NONE;
    buildMatched = new boolean[tracksBuild ? table.rows.rows : 0];
  }

  /** Probe rows come out by themselves only in the last pass over them. */
  static Prober create(
      JoinPlan plan, JoinTable table, boolean buildLeft, boolean lastPass, TaskScope scope) {
    return plan.kind().givesPairs
        ? new PairProber(plan, table, buildLeft, lastPass, scope)
        : new MatchProber(plan, table, buildLeft, lastPass, scope);
  }

  /** Gives what one batch leads to. {@link #probeMatched} holds its matches from earlier passes. */
  protected abstract Operator match(Batch probe);

  /** The whole result: first in the probe's order, then the build rows that come out alone. */
  final Operator join(Operator probe, MatchHistory history) {
    Operator matches = matches(probe, history);
    return buildMatched.length == 0
        ? matches
        : Operators.inTurn(List.of(() -> matches, this::buildRowsAlone));
  }

  final Operator matches(Operator probe, MatchHistory history) {
    return Operators.concatenate(
        () -> {
          Failure.raiseIfPresent(failure);
          history.save(probeMatched);
          Batch batch = probe.next();
          if (batch == null) {
            return null;
          }
          history.load(probeMatched, batch.rows);
          table.find(batch.select(plan.side(!buildLeft).keys()), hasher, ids);
          pairs.setProbe(batch.columns);
          return match(batch);
        });
  }

  final Operator buildRowsAlone() {
    JoinKind.Keep keep = plan.kind().keep(buildLeft);
    BatchBuilder nulls = new BatchBuilder(plan.side(!buildLeft).types());
    nulls.appendNullRow();
    pairs.setProbe(nulls.view().columns);
    boolean[] flags = new boolean[Batch.MAX_ROWS];
    return new Operator() {
      private int row;

      @Override
      public @Nullable Batch next() {
        pairs.count = 0;
        for (; row < buildMatched.length && pairs.count < Batch.MAX_ROWS; row++) {
          if (keep.keeps(buildMatched[row])) {
            flags[pairs.count] = buildMatched[row];
            pairs.add(0, row);
          }
        }
        return pairs.count == 0 ? null : pairs.toBatch(false, flags);
      }
    };
  }

  /** Applies the join's conditions to the pairs, and notes who matched. Returns any error. */
  protected final @Nullable Failure filterAndMark() {
    scope.checkCancelled();
    Failure error = pairs.filter();
    if (error != null) {
      failure = error;
    }
    if (plan.kind().keep(!buildLeft) != JoinKind.Keep.NONE) {
      for (int i = 0; i < pairs.count; i++) {
        probeMatched[pairs.probeRows[i]] = true;
      }
    }
    if (buildMatched.length > 0) {
      for (int i = 0; i < pairs.count; i++) {
        buildMatched[pairs.buildRows[i]] = true;
      }
    }
    return error;
  }
}
