package dev.bellows.engine.offload;

import dev.bellows.engine.join.JoinKind;
import dev.bellows.engine.join.JoinKind.Keep;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expressions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins its input with a hashed side, in the input's order. */
public final class JoinStage implements Stage {
  private static final double PROBING_NANOS_FOR_A_KEY = 8;
  private static final double GATHERING_NANOS_FOR_A_VALUE = 2;

  // The columns of a table of pairs.
  private static final int PROBE = 0;
  private static final int BUILD = 1;

  /** The hashed side, for either device. */
  public interface Side {
    Operator joinOnCpu(Operator probe, Reason reason);

    Work.Index index(Attempt attempt);

    Size size();

    boolean hasKernels();

    List<Device.Step> steps(Device device);
  }

  private final JoinPlan plan;
  private final boolean buildLeft;
  private final Side side;
  private final Keep keepProbe;
  private final Keep keepBuild;
  private @Nullable List<Device.Step> ownSteps;

  /** A hashed side's rows may come out alone only in a full outer join. */
  public JoinStage(JoinPlan plan, boolean buildLeft, Side side) {
    this.plan = plan;
    this.buildLeft = buildLeft;
    this.side = side;
    keepProbe = plan.kind().keep(!buildLeft);
    keepBuild = plan.kind().keep(buildLeft);
  }

  static Cost costOf(JoinPlan plan) {
    int keys = plan.left().keys().length;
    int columns = plan.outputs().length;
    return new Cost(
        PROBING_NANOS_FOR_A_KEY * keys + GATHERING_NANOS_FOR_A_VALUE * columns, columns);
  }

  static boolean hasKernels(JoinPlan plan) {
    return plan.conditions().stream().allMatch(condition -> condition.kernel() != null);
  }

  @Override
  public Operator onCpu(Operator input) {
    return onCpu(input, Reason.MEMORY);
  }

  @Override
  public Operator onCpu(Operator input, Reason reason) {
    return side.joinOnCpu(input, reason);
  }

  @Override
  public Table onDevice(Attempt attempt, Table input) {
    Work work = attempt.work();
    Work.Index index = side.index(attempt);
    Table probe =
        plan.kind() == JoinKind.NULL_AWARE_ANTI ? candidates(attempt, input, index.rows()) : input;
    boolean firstOnly = !plan.kind().givesPairs && plan.conditions().isEmpty();
    Table pairs = work.match(index, probe.select(plan.side(!buildLeft).keys()), firstOnly);
    if (!plan.conditions().isEmpty()) {
      int[] read =
          plan.conditions().stream()
              .flatMap(test -> test.inputs().stream())
              .mapToInt(i -> i)
              .distinct()
              .toArray();
      Table columns = gather(work, probe, index.rows(), pairs, read, false);
      int[] places =
          IntStream.range(0, plan.columnCount()).map(column -> 2 + indexOf(read, column)).toArray();
      pairs =
          work.compute(
              pairs.beside(columns).select(places).beside(pairs),
              ownSteps(attempt.device()).get(0));
    }
    return plan.kind().givesPairs
        ? gather(
            work, probe, index.rows(), pad(work, pairs, probe, index.rows()), plan.outputs(), true)
        : keepByMatch(work, probe, work.mark(pairs.select(PROBE), probe.rows()));
  }

  @Override
  public Cost cost() {
    return costOf(plan);
  }

  @Override
  public boolean hasKernels() {
    return hasKernels(plan) && side.hasKernels();
  }

  @Override
  public List<Device.Step> steps(Device device) {
    return Stream.concat(side.steps(device).stream(), ownSteps(device).stream()).toList();
  }

  @Override
  public Size otherInput() {
    return side.size();
  }

  @Override
  public boolean needsWholeInput() {
    return keepBuild != Keep.NONE;
  }

  /** The join's conditions, if any. Then for NOT IN, a test of each side's key for null. */
  private List<Device.Step> ownSteps(Device device) {
    if (ownSteps == null) {
      List<StepPlan> plans = new ArrayList<>();
      if (!plan.conditions().isEmpty()) {
        int first = plan.columnCount();
        List<Expression> pair =
            List.of(new Input(first + PROBE, Type.INT64), new Input(first + BUILD, Type.INT64));
        plans.add(new StepPlan(ComputeStage.kernels(plan.conditions()), pair, null));
      }
      if (plan.kind() == JoinKind.NULL_AWARE_ANTI) {
        int key = plan.left().keys()[0];
        plans.add(
            new StepPlan(
                List.of(),
                List.of(Expressions.isNull(new Input(0, plan.left().types().get(key)))),
                null));
      }
      ownSteps = plans.stream().map(device::prepare).toList();
    }
    return ownSteps;
  }

  /** In NOT IN, a null on either side might be equal to anything on the other. */
  private Table candidates(Attempt attempt, Table probe, Table build) {
    if (build.rows() == 0) {
      return probe;
    }
    Work work = attempt.work();
    List<Device.Step> steps = ownSteps(attempt.device());
    Device.Step isNull = steps.get(steps.size() - 1);
    Table buildKeys = build.select(plan.right().keys());
    boolean hasNullKey = work.filter(buildKeys, work.compute(buildKeys, isNull), true).rows() > 0;
    return hasNullKey
        ? probe.head(0)
        : work.filter(probe, work.compute(probe.select(plan.left().keys()), isNull), false);
  }

  private Table pad(Work work, Table matched, Table probe, Table build) {
    Table pairs = matched;
    if (keepProbe != Keep.NONE) {
      pairs = work.addUnpaired(pairs, PROBE, probe.rows());
      if (pairs.rows() > matched.rows()) {
        pairs = work.sort(pairs, List.of(new SortKey(PROBE, false, true)), pairs.rows());
      }
    }
    return keepBuild == Keep.NONE ? pairs : work.addUnpaired(pairs, BUILD, build.rows());
  }

  /** The probe side is the left one here. */
  private Table keepByMatch(Work work, Table probe, Table matched) {
    int flag = probe.columns().size();
    Table outputs =
        probe
            .beside(matched)
            .select(Arrays.stream(plan.outputs()).map(output -> Math.min(output, flag)).toArray());
    return keepProbe == Keep.ALL
        ? outputs
        : work.filter(outputs, matched, keepProbe == Keep.MATCHED);
  }

  /** Some of the join's columns, for each pair. */
  private Table gather(
      Work work, Table probe, Table build, Table pairs, int[] columns, boolean padded) {
    int leftCount = plan.left().types().size();
    int[] left = Arrays.stream(columns).filter(column -> column < leftCount).toArray();
    int[] right = Arrays.stream(columns).filter(column -> column >= leftCount).toArray();
    int[] rightOwn = Arrays.stream(right).map(column -> column - leftCount).toArray();
    Table ofLeft =
        work.gather(
            (buildLeft ? build : probe).select(left),
            pairs.select(buildLeft ? BUILD : PROBE),
            padded && plan.padsBuild(true));
    Table ofRight =
        work.gather(
            (buildLeft ? probe : build).select(rightOwn),
            pairs.select(buildLeft ? PROBE : BUILD),
            padded && plan.padsBuild(false));
    int[] order = IntStream.concat(IntStream.of(left), IntStream.of(right)).toArray();
    return ofLeft
        .beside(ofRight)
        .select(Arrays.stream(columns).map(column -> indexOf(order, column)).toArray());
  }

  /** -1 if it is absent. */
  private static int indexOf(int[] values, int value) {
    return IntStream.range(0, values.length).filter(i -> values[i] == value).findFirst().orElse(-1);
  }
}
