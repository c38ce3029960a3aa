package dev.bellows.cuda.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bellows.cuda.Background;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.StandIn;
import dev.bellows.cuda.Supervision;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Fault;
import dev.bellows.cuda.driver.Health;
import dev.bellows.cuda.driver.Interceptor;
import dev.bellows.cuda.driver.Kernels;
import dev.bellows.cuda.driver.StickyError;
import dev.bellows.cuda.fault.FaultRule.Effect;
import dev.bellows.cuda.work.Job;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a device does about each kind of error, on a stand-in of its own. */
class FaultsTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String SOURCE =
      """
      extern "C" __global__ void overrun(long long* words) { words[1 << 28] = 1; }
      extern "C" __global__ void idle() {}
      extern "C" __global__ void spin(volatile long long* words) {
        for (long long i = 0; threadIdx.x == 0 && i < 8000000000; i++) *words = i;
      }
      """;

  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final FaultInjector injector = new FaultInjector();
  private final AtomicInteger calls = new AtomicInteger();
  private CudaDevice device;
  private Kernels kernels;

  @ParameterizedTest
  @EnumSource
  void aStickyCodeEndsAllCalls(StickyError error) {
    start(PATIENCE, rule("cuLaunchKernel", 1, Effect.RETURN_CODE, error.code));
    assertThat(
            reasonOf(
                job -> {
                  // As user code might, this swallows the error.
                  assertThatThrownBy(() -> launchIdle(job)).isInstanceOf(CudaException.Fatal.class);
                  calls.set(0);
                  return job.allocate(8);
                }))
        .isEqualTo(Reason.ABSENT);
    assertThat(reasonOf(this::launchIdle)).isEqualTo(Reason.ABSENT);
    assertThat(calls).hasValue(0);
    assertThat(faults)
        .singleElement()
        .matches(fault -> fault.sticky() && fault.error().contains(error.driverName()));
    assertThat(injector.call("cuInit", "", () -> 0)).isEqualTo(error.code);
  }

  @ParameterizedTest
  @CsvSource({"TRAP, 719", "ASSERT, 710"})
  void aTrapBreaksTheContextItself(Effect effect, int code) {
    start(PATIENCE, rule("cuLaunchKernel", 1, effect, 0));
    assertThat(reasonOf(this::launchIdle)).isEqualTo(Reason.ABSENT);
    assertThat(faults)
        .singleElement()
        .matches(fault -> fault.kernels().equals(Set.of("test/idle")));
    assertThat(device.card().runUnchecked(kernels.get("idle"))).isEqualTo(code);
  }

  @Test
  void aDeadContextIsNotMistakenForOutOfMemory() {
    start(PATIENCE, rule("cuMemAlloc", 2, Effect.RETURN_CODE, 2));
    assertThat(
            reasonOf(
                job -> {
                  job.queue().launch(kernels.get("overrun"), 1, job.allocate(8) | 1L << 60);
                  return job.allocate(64 << 20);
                }))
        .isEqualTo(Reason.ABSENT);
    assertThat(faults)
        .singleElement()
        .matches(fault -> fault.kernels().equals(Set.of("test/overrun")));
  }

  /** Each round fails a later call, until a job makes no more. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aMildErrorInAnyCallCostsAtMostItsJob(int code) {
    start(PATIENCE);
    long nth = 0;
    for (long before = -1; injector.injected() > before; ) {
      before = injector.injected();
      injector.setRules(List.of(rule("*", ++nth, Effect.RETURN_CODE, code)), 0, false);
      Throwable outcome =
          catchThrowable(
              () -> assertThat(device.runJob(0, PATIENCE, this::shareAndRead)).isEqualTo(-1));
      assertThat(outcome == null || outcome instanceof Declined).as("%s", outcome).isTrue();
      injector.setRules(List.of(), 0, false);
      assertThat(device.runJob(0, PATIENCE, this::shareAndRead)).isEqualTo(-1);
      assertThat(device.bytesInUse()).isZero();
    }
    assertThat(nth).isGreaterThan(8);
    assertThat(faults).isEmpty();
  }

  @Test
  void mildErrorsInARowGiveTheCardUpButAreNotSticky() {
    start(
        PATIENCE,
        new FaultRule(
            "cuLaunchKernel", "idle", 1, 100, Long.MAX_VALUE, false, 0, Effect.RETURN_CODE, 701));
    for (int i = 0; i < 20; i++) {
      assertThat(reasonOf(this::launchIdle)).isEqualTo(Reason.ABSENT);
    }
    assertThat(injector.injected()).isEqualTo(8);
    assertThat(faults).singleElement().matches(fault -> !fault.sticky());
  }

  /** The second job is stuck in the driver with the pool's lock, and the third waits for that. */
  @Test
  void aKernelThatDoesNotReturnHoldsNoTask() {
    start(Duration.ofMillis(700));
    CountDownLatch admitted = new CountDownLatch(3);
    AtomicInteger resumed = new AtomicInteger();
    List<CompletableFuture<Reason>> jobs =
        IntStream.range(0, 3)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () ->
                            reasonOf(
                                job -> {
                                  long word = job.allocate(8);
                                  admitted.countDown();
                                  while (admitted.getCount() > 0) {
                                    Thread.onSpinWait();
                                  }
                                  if (i == 0) {
                                    job.queue().launch(kernels.get("spin"), 1, word);
                                    job.queue().synchronize();
                                  } else {
                                    Background.pause(Duration.ofMillis(150L * i));
                                    job.allocate(64 << 20);
                                  }
                                  return resumed.incrementAndGet();
                                }),
                        work -> new Thread(work).start()))
            .toList();
    assertThat(jobs.stream().map(CompletableFuture::join)).containsOnly(Reason.ABSENT);
    assertThat(faults)
        .singleElement()
        .matches(
            fault ->
                fault.error().contains("has not returned")
                    && fault.kernels().contains("test/spin"));
    // This waits for the kernel to end.
    device.card().runUnchecked(kernels.get("idle"));
    assertThat(resumed).hasValue(0);
  }

  private long shareAndRead(Job job) {
    long shared =
        job.share(
            new Object(),
            0,
            Long.class,
            () -> job.allocateFilled(1 << 20, 0xFF),
            address -> new long[] {address});
    job.upload(new long[1 << 19]);
    job.keepOnly();
    launchIdle(job);
    return job.read(shared);
  }

  private long launchIdle(Job job) {
    job.queue().launch(kernels.get("idle"), 1);
    return 0;
  }

  private Reason reasonOf(Function<Job, ?> work) {
    return catchThrowableOfType(Declined.class, () -> device.runJob(0, PATIENCE, work)).reason();
  }

  private static FaultRule rule(String function, long nthCall, Effect effect, int code) {
    return new FaultRule(function, "", nthCall, 100, 1, false, 0, effect, code);
  }

  private void start(Duration timeout, FaultRule... rules) {
    Interceptor counting =
        (function, kernel, real) -> {
          calls.incrementAndGet();
          return injector.call(function, kernel, real);
        };
    Supervision supervision =
        new Supervision(
            new Health(faults::add),
            counting,
            timeout,
            card -> false,
            (card, kernel) -> false,
            work -> work);
    device = StandIn.newDevice(StandIn.newDriver(Map.of(), supervision).open(0));
    kernels = device.card().load("test", StandIn.compiler().compile(SOURCE, 80));
    List.of("overrun", "idle", "spin").forEach(kernels::get);
    injector.setRules(List.of(rules), 0, false);
    injector.arm(device);
  }
}
