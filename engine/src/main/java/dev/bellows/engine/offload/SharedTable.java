package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A join's hashed side that all of an executor's tasks share. It is uploaded once.
 *
 * @param identity the object that stands for the blocks, for as long as they are wanted
 * @param number tells apart the joins that read the same blocks
 * @param columns makes the join's columns from the blocks'
 */
@SuppressWarnings("ArrayRecordComponent")
public record SharedTable(
    Object identity,
    long number,
    Parcel blocks,
    Stage columns,
    int[] keys,
    UnaryOperator<Operator> onCpu)
    implements JoinStage.Side {
  @Override
  public Operator joinOnCpu(Operator probe, Reason reason) {
    return onCpu.apply(probe);
  }

  @Override
  public Work.Index index(Attempt attempt) {
    Work work = attempt.work();
    return work.share(
        identity, number, () -> work.index(columns.onDevice(attempt, blocks.load(work)), keys));
  }

  @Override
  public Size size() {
    return blocks.size();
  }

  @Override
  public boolean hasKernels() {
    return columns.hasKernels();
  }

  @Override
  public List<Device.Step> steps(Device device) {
    return columns.steps(device);
  }
}
