package dev.bellows.engine.join;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import java.util.BitSet;

/**
 * A join in which many tasks probe the same rows, and those rows also come out by themselves. That
 * takes one pass to learn which of them match anywhere, and one task to give them.
 */
public record SharedBuildRows(JoinTable table, JoinPlan plan, boolean buildLeft, TaskScope scope) {
  /** What the probe's rows lead to. */
  public Operator matches(Operator probe) {
    return newProber().matches(probe, new MatchHistory(false));
  }

  public BitSet matchedBy(Operator probe) {
    Prober prober = newProber();
    Operator matches = prober.matches(probe, new MatchHistory(false));
    Operators.discard(matches).next();
    BitSet matched = new BitSet();
    for (int row = 0; row < prober.buildMatched.length; row++) {
      matched.set(row, prober.buildMatched[row]);
    }
    return matched;
  }

  public Operator alone(BitSet matched) {
    Prober prober = newProber();
    matched.stream().forEach(row -> prober.buildMatched[row] = true);
    return prober.buildRowsAlone();
  }

  private Prober newProber() {
    return Prober.create(plan, table, buildLeft, true, scope);
  }
}
