package dev.bellows.kernel.device;

import dev.bellows.kernel.column.Batch;
import java.util.Optional;

/** An accelerator that runs steps of a pipeline. Shared by all the tasks of an executor. */
public interface Device {
  String name();

  /** Empty if the device cannot run this plan. */
  Optional<Step> prepare(StepPlan plan);

  /** One task's instance of a plan. */
  interface Step extends AutoCloseable {
    /**
     * Maps a host batch of any size, which is left untouched, to a host result that is valid until
     * the next call. Empty if a row was left unfinished or the device ran out of memory: the caller
     * then runs the same input on the CPU.
     */
    Optional<Batch> run(Batch input);

    @Override
    void close();
  }
}
