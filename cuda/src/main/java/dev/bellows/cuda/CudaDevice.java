package dev.bellows.cuda;

import dev.bellows.cuda.compile.Compiler;
import dev.bellows.cuda.compile.KernelStore;
import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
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
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An NVIDIA card. It is given up at the driver's first error, other than running out of memory. */
public final class CudaDevice implements Device {
  private static final Logger LOG = System.getLogger(CudaDevice.class.getName());

  /** Leaves room for the driver, which loads code and grows stacks as it goes. */
  private static final double SHARE_OF_FREE_MEMORY = 0.9;

  /** Memory goes back to the driver after this long without a job, for the card's other users. */
  private static final Duration IDLE_TIME = Duration.ofSeconds(30);

  private static final boolean EXACT_BUFFERS = Boolean.getBoolean("bellows.gpu.exactBuffers");

  private final Card card;
  private final Nvrtc nvrtc;
  private final String name;
  private final Equipment equipment;
  private final Admission admission;
  private final ScheduledExecutorService background;
  private final AtomicReference<@Nullable CudaException> failure = new AtomicReference<>();
  private final Set<String> reported = ConcurrentHashMap.newKeySet();
  private volatile long lastJob = System.nanoTime();
  private @Nullable Rates rates;

  public CudaDevice(Card card, Nvrtc nvrtc, GpuOptions options) {
    this.card = card;
    this.nvrtc = nvrtc;
    name = card.name();
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 4);
    background = Background.newExecutor("bellows-gpu", threads);
    long limit = Math.min(options.maxMemory(), (long) (SHARE_OF_FREE_MEMORY * card.freeBytes()));
    MemoryPool pool = new MemoryPool(card, limit, EXACT_BUFFERS);
    Compiler compiler =
        new Compiler(card, nvrtc, new KernelStore(options.kernelCache()), background);
    equipment = new Equipment(card.multiprocessors(), pool, new Residents(pool), compiler);
    admission = new Admission(card, limit);
    long period = IDLE_TIME.toSeconds();
    var unused = background.scheduleWithFixedDelay(this::tidy, period, period, TimeUnit.SECONDS);
  }

  @Override
  public String name() {
    return name;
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

  /** The memory that jobs hold, once idle shared tables have been dropped. */
  public long bytesInUse() {
    equipment.residents().spill();
    return equipment.pool().lentBytes();
  }

  /** The error at which the card was given up. */
  public Optional<CudaException> failure() {
    return Optional.ofNullable(failure.get());
  }

  /** Compiles and loads the kernels that every query uses, with the background threads' help. */
  public void loadLibrary() {
    List<Compiler.Compilation> modules =
        Arrays.stream(Library.values()).map(equipment::module).toList();
    modules.forEach(Compiler.Compilation::isDone);
    modules.forEach(Compiler.Compilation::compile);
    modules.forEach(Compiler.Compilation::kernels);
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
  public <T> T run(long bytes, Duration patience, Function<Work, T> work) {
    return runJob(bytes, patience, job -> work.apply(new CudaWork(job)));
  }

  /** As {@link #run}, for callers that launch kernels of their own. */
  public <T> T runJob(long bytes, Duration patience, Function<Job, T> work) {
    if (failure.get() != null) {
      throw new Declined(Reason.ABSENT, "the card has failed");
    }
    try {
      return admit(bytes, patience, work);
    } catch (Declined e) {
      throw e;
    } catch (RuntimeException e) {
      throw decline(e);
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
        job.finish();
      }
    } finally {
      lastJob = System.nanoTime();
      admission.leave(queue, bytes);
    }
  }

  private Declined decline(RuntimeException error) {
    if (error instanceof CudaException.OutOfMemory) {
      return new Declined(Reason.MEMORY, error.toString());
    }
    if (error instanceof CudaException fault) {
      if (failure.compareAndSet(null, fault)) {
        LOG.log(Level.ERROR, name + " failed, so this executor goes on without it", fault);
      }
      return new Declined(Reason.ABSENT, error.toString());
    }
    if (reported.add(error.getClass().getName())) {
      LOG.log(Level.WARNING, "The CPU takes over some work from the " + name, error);
    }
    return new Declined(Reason.UNSUPPORTED, error.toString());
  }

  private void tidy() {
    if (failure.get() == null) {
      card.makeCurrent();
      equipment.residents().dropUnusedFor(IDLE_TIME);
      if (System.nanoTime() - lastJob > IDLE_TIME.toNanos()) {
        equipment.pool().trim();
      }
    }
  }
}
