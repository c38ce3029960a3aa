package dev.bellows.cuda.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.StandIn;
import dev.bellows.cuda.Supervision;
import dev.bellows.cuda.driver.Interceptor;
import dev.bellows.cuda.work.Job;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Memory passes between streams safely, and the stand-in would show it if it did not. */
class OrderingTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final int ROUNDS = 20;
  private static final int WORDS = 1 << 20;

  @Test
  void aFreedBufferWaitsForItsLastUse() {
    assertThat(reuse(device(true))).containsExactly(0L);
    assertThat(reuse(device(false))).as("with the wait removed").contains(-1L);
  }

  @Test
  void aSharedTableWaitsForItsUpload() {
    assertThat(share(device(true))).containsExactly(-1L);
    assertThat(share(device(false))).as("with the wait removed").hasSizeGreaterThan(1);
  }

  /** One job frees a buffer that it has yet to fill with ones, and another zeroes and reads it. */
  private static Set<Long> reuse(CudaDevice device) {
    return inTwoJobs(
        device,
        (first, second) -> {
          first.allocateFilled(8 * WORDS, 0xFF);
          first.keepOnly();
          long buffer = second.allocateFilled(8 * WORDS, 0);
          second.queue().synchronize();
          first.queue().synchronize();
          return second.read(buffer);
        });
  }

  private static Set<Long> share(CudaDevice device) {
    return inTwoJobs(
        device,
        (first, second) -> {
          Object source = new Object();
          Function<Long, long[]> buffers = address -> new long[] {address};
          first.share(source, 0, Long.class, () -> first.allocateFilled(8 * WORDS, 0xFF), buffers);
          return second.read(second.share(source, 0, Long.class, () -> 0L, buffers));
        });
  }

  private static Set<Long> inTwoJobs(CudaDevice device, BiFunction<Job, Job, Long> work) {
    Set<Long> seen = new HashSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      seen.add(
          device.runJob(
              0,
              PATIENCE,
              first -> device.runJob(0, PATIENCE, second -> work.apply(first, second))));
    }
    return seen;
  }

  private static CudaDevice device(boolean waits) {
    Interceptor interceptor =
        (function, kernel, real) ->
            !waits && function.equals("cuStreamWaitEvent") ? 0 : real.getAsInt();
    return StandIn.newDevice(
        StandIn.newDriver(Map.of(), Supervision.plain().through(interceptor)).open(0));
  }
}
