package dev.bellows.kernel.device;

import java.time.Duration;
import java.util.function.Function;

/**
 * An accelerator, shared by all the tasks of an executor. A job reads host data that it leaves
 * untouched, and gives host data, so whatever goes wrong it can be run again on the CPU.
 */
public interface Device {
  String name();

  /** How much of its memory this process may use. */
  long memoryBytes();

  /** Measured at the first call. */
  Rates rates();

  /** Finds or describes the kernels for a plan, without compiling them. */
  Step prepare(StepPlan plan);

  /**
   * Runs a job on a stream that no other job is using, and frees its memory.
   *
   * @param bytes about how much memory it needs; it starts once that much is not spoken for
   * @param patience how long it may wait to start
   * @throws Declined for any reason that the job did not finish
   */
  <T> T run(long bytes, Duration patience, Function<Work, T> job);

  /** Frees what jobs have shared of a source that will not be used again. */
  void forget(Object source);

  /** A {@link StepPlan} and its kernels. A job that uses it waits for them to be compiled. */
  interface Step {
    /** If it is not, it is queued for compiling in the background. */
    boolean isReady();

    /** Compiles it on this thread, unless another has begun to. */
    void compile();
  }
}
