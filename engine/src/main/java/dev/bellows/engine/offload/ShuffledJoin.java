package dev.bellows.engine.offload;

import dev.bellows.engine.join.HashJoin;
import dev.bellows.engine.join.JoinKind;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.Optional;

/**
 * Joins two streams on the device, if one that may be hashed is a single parcel. The other then
 * flows past it, however long it is.
 */
public final class ShuffledJoin {
  private ShuffledJoin() {}

  public static Operator create(Operator left, Operator right, JoinPlan plan, Offload offload) {
    Optional<Reason> obstacle = offload.obstacle(JoinStage.hasKernels(plan));
    if (obstacle.isEmpty()
        && !(mayPay(left, plan, true, offload) && mayPay(right, plan, false, offload))) {
      obstacle = Optional.of(Reason.SMALL);
    }
    if (obstacle.isPresent()) {
      return onCpu(left, right, plan, offload, obstacle.get());
    }
    Flow leftFlow = offload.flowOf(left, plan.left().types().size());
    Flow rightFlow = offload.flowOf(right, plan.right().types().size());
    long leftBytes = bytesIfHashed(leftFlow, plan, true);
    long rightBytes = bytesIfHashed(rightFlow, plan, false);
    if (Math.min(leftBytes, rightBytes) == Long.MAX_VALUE) {
      return onCpu(leftFlow, rightFlow, plan, offload, Reason.MEMORY);
    }
    boolean buildLeft = leftBytes < rightBytes;
    Flow build = buildLeft ? leftFlow : rightFlow;
    Flow probe = buildLeft ? rightFlow : leftFlow;
    probe.hold(build);
    return offload.apply(
        probe, new JoinStage(plan, buildLeft, new WholeFlow(build, plan, buildLeft, offload)));
  }

  private static boolean mayPay(Operator input, JoinPlan plan, boolean isLeft, Offload offload) {
    return input instanceof Flow
        || offload.mayPay(
            BatchSource.costOf(plan.side(isLeft).types().size()), JoinStage.costOf(plan));
  }

  private static Operator onCpu(
      Operator left, Operator right, JoinPlan plan, Offload offload, Reason reason) {
    return HashJoin.create(
        offload.metered(left, reason), offload.metered(right, reason), plan, offload.scope);
  }

  /** The largest number if this side cannot be the hashed one. */
  private static long bytesIfHashed(Flow flow, JoinPlan plan, boolean isLeft) {
    JoinKind kind = plan.kind();
    boolean allowed = kind == JoinKind.FULL_OUTER || kind.keep(isLeft) == JoinKind.Keep.NONE;
    return allowed
        ? flow.whole()
            .map(parcel -> parcel.size().plus(flow.otherInput()).bytes())
            .orElse(Long.MAX_VALUE)
        : Long.MAX_VALUE;
  }

  /** It is run again for each parcel of the other side, which seldom has more than one. */
  private record WholeFlow(Flow flow, JoinPlan plan, boolean isLeft, Offload offload)
      implements JoinStage.Side {
    @Override
    public Operator joinOnCpu(Operator probe, Reason reason) {
      Operator build = flow.onCpu(parcel()::open, reason);
      return HashJoin.create(isLeft ? build : probe, isLeft ? probe : build, plan, offload.scope);
    }

    @Override
    public Work.Index index(Attempt attempt) {
      return attempt.work().index(attempt.finish(parcel(), flow.links), plan.side(isLeft).keys());
    }

    @Override
    public Size size() {
      return parcel().size().plus(flow.otherInput());
    }

    @Override
    public boolean hasKernels() {
      return true;
    }

    @Override
    public List<Device.Step> steps(Device device) {
      return Attempt.steps(flow.links, device);
    }

    private Parcel parcel() {
      return flow.whole().orElseThrow();
    }
  }
}
