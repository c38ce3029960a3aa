package dev.bellows.cuda;

import dev.bellows.cuda.compile.Compiler;
import dev.bellows.cuda.compile.KernelStore;
import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Fault;
import dev.bellows.cuda.driver.Health;
import dev.bellows.cuda.driver.Nvrtc;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.memory.Admission;
import dev.bellows.cuda.memory.MemoryPool;
import dev.bellows.cuda.memory.Residents;
import dev.bellows.cuda.step.CudaStep;
import dev.bellows.cuda.work.Calibration;
import dev.bellows.cuda.work.CudaWork;
import dev.bellows.cuda.work.Equipment;
import dev.bellows.cuda.work.Job;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Rates;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.device.Work;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An NVIDIA card. It is given up at a sticky error, or after several jobs in a row have failed. */
public final class CudaDevice implements Device, AutoCloseable {
  private static final Logger LOG = System.getLogger(CudaDevice.class.getName());

  /** Leaves room for the driver, which loads code and grows stacks as it goes. */
  private static final double SHARE_OF_FREE_MEMORY = 0.9;

  /** Memory goes back to the driver after this long without a job, for the card's other users. */
  private static final Duration IDLE_TIME = Duration.ofSeconds(30);

  private static final int MAX_ERRORS_IN_A_ROW = 8;

  private static final boolean EXACT_BUFFERS = Boolean.getBoolean("bellows.gpu.exactBuffers");

  private final Card card;
  private final Nvrtc nvrtc;

  private final Equipment equipment;
  private final Admission admission;
  private final ScheduledExecutorService background;
  private final Health health;
  private final AtomicInteger errorsInARow = new AtomicInteger();
  private final LongAdder errors = new LongAdder();
  private final LongAdder shortages = new LongAdder();
  private final Set<String> reported = ConcurrentHashMap.newKeySet();
  private volatile long lastJob = System.nanoTime();
  private @Nullable Rates rates;

  public CudaDevice(Card card, Nvrtc nvrtc, GpuOptions options) {
    this.card = card;
    this.nvrtc = nvrtc;
    health = card.supervision().health();
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
    background = Background.newExecutor("bellows-gpu", threads);
    long limit = Math.min(options.maxMemory(), (long) (SHARE_OF_FREE_MEMORY * card.freeBytes()));
    MemoryPool pool = new MemoryPool(card, limit, EXACT_BUFFERS);
    Compiler compiler =
        new Compiler(card, nvrtc, new KernelStore(options.kernelCache()), background);
    equipment = new Equipment(card.multiprocessors(), pool, new Residents(pool), compiler);
    admission = new Admission(card, limit);
    long period = IDLE_TIME.toSeconds();
    var unused =
        background.scheduleWithFixedDelay(() -> tidy(IDLE_TIME), period, period, TimeUnit.SECONDS);
  }

  @Override
  public String name() {
    return card.name();
  }

  public Card card() {
    return card;
  }

  public Nvrtc compiler() {
    return nvrtc;
  }

  @Override
  public long memoryBytes() {
    return equipment.pool().limit();
  }

  /** The memory that jobs hold, apart from the tables that are kept for later ones. */
  public long bytesInUse() {
    return failure().isPresent() ? 0 : equipment.residents().bytesOfOthers();
  }

  /** Why the card was given up. */
  public Optional<Fault> failure() {
    return health.fault();
  }

  /** The jobs that ended with an error that is neither sticky nor a lack of memory. */
  public long errors() {
    return errors.sum();
  }

  /** The jobs that ran out of memory. */
  public long shortages() {
    return shortages.sum();
  }

  /** Compiles and loads the kernels that every query uses, with the background threads' help. */
  public void loadLibrary() {
    List<Compiler.Compilation> modules =
        Arrays.stream(Library.values())
            .filter(Library::servesQueries)
            .map(equipment::module)
            .toList();
    modules.forEach(Compiler.Compilation::isDone);
    modules.forEach(Compiler.Compilation::compile);
    Watchdog.run(
        card.supervision(), () -> modules.stream().map(Compiler.Compilation::kernels).toList());
  }

  @Override
  public synchronized Rates rates() {
    if (rates == null) {
      rates = runJob(0, IDLE_TIME, Calibration::measure);
    }
    return rates;
  }

  @Override
  public Step prepare(StepPlan plan) {
    return CudaStep.of(plan, equipment.compiler());
  }

  @Override
  public void forget(Object source) {
    if (failure().isEmpty()) {
      equipment.residents().forget(source);
    }
  }

  @Override
  public <T> T run(long bytes, Duration patience, Function<Work, T> work) {
    return runJob(bytes, patience, job -> work.apply(new CudaWork(job)));
  }

  /** As {@link #run}, for callers that launch kernels of their own. */
  public <T> T runJob(long bytes, Duration patience, Function<Job, T> work) {
    if (failure().isPresent()) {
      throw new Declined(Reason.ABSENT, "the card has failed");
    }
    return Watchdog.run(card.supervision(), () -> attempt(bytes, patience, work));
  }

  /** Gives the card its memory back, in the background. Jobs that are still running keep theirs. */
  @Override
  public void close() {
    background.execute(() -> tidy(Duration.ZERO));
    background.shutdown();
  }

  private <T> T attempt(long bytes, Duration patience, Function<Job, T> work) {
    try {
      T result = admit(bytes, patience, work);
      errorsInARow.set(0);
      return result;
    } catch (RuntimeException e) {
      Declined declined = e instanceof Declined own ? own : decline(e);
      shortages.add(declined.reason() == Reason.MEMORY ? 1 : 0);
      throw declined;
    }
  }

  private <T> T admit(long bytes, Duration patience, Function<Job, T> work) {
    card.makeCurrent();
    WorkQueue queue = admission.enter(bytes, patience);
    try {
      Job job = new Job(equipment, queue);
      try {
        return work.apply(job);
      } finally {
        // Its error, if any, is the true cause of whatever else went wrong.
        finish(job);
      }
    } finally {
      lastJob = System.nanoTime();
      admission.leave(queue, bytes);
    }
  }

  /** A stream that cannot be waited for may still be using its memory, so that ends all work. */
  private void finish(Job job) {
    for (int tries = 1; ; tries++) {
      try {
        job.finish();
        return;
      } catch (CudaException e) {
        if (tries == MAX_ERRORS_IN_A_ROW || failure().isPresent()) {
          throw health.giveUp(e);
        }
      }
    }
  }

  private Declined decline(RuntimeException error) {
    if (error instanceof CudaException) {
      confirmSound();
    }
    if (failure().isPresent()) {
      return new Declined(Reason.ABSENT, error.toString());
    }
    if (error instanceof CudaException.OutOfMemory) {
      return new Declined(Reason.MEMORY, error.toString());
    }
    if (reported.add(error.getClass().getName())) {
      LOG.log(Level.WARNING, "The CPU takes over some work from the " + name(), error);
    }
    errors.increment();
    if (error instanceof CudaException mild
        && errorsInARow.incrementAndGet() >= MAX_ERRORS_IN_A_ROW) {
      health.giveUp(mild);
    }
    return new Declined(
        error instanceof CudaException ? Reason.ABSENT : Reason.UNSUPPORTED, error.toString());
  }

  /** A dead context shows itself by a sticky error, which the bindings record. */
  private void confirmSound() {
    try {
      card.confirmSound();
    } catch (CudaException e) {
      LOG.log(Level.DEBUG, "The card does not synchronise", e);
    }
  }

  private void tidy(Duration idleTime) {
    try {
      card.makeCurrent();
      equipment.residents().dropUnusedFor(idleTime);
      if (System.nanoTime() - lastJob > idleTime.toNanos()) {
        equipment.pool().trim();
      }
      if (idleTime.isZero()) {
        admission.trim();
      }
    } catch (CudaException e) {
      LOG.log(Level.DEBUG, "The card's idle memory stays taken", e);
    }
  }
}
