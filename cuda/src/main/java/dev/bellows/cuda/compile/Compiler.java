package dev.bellows.cuda.compile;

import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.Kernels;
import dev.bellows.cuda.driver.Nvrtc;
import dev.bellows.cuda.translate.UntranslatableException;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compiles each shape of source once for a card, on the thread that needs it or in the background.
 */
public final class Compiler {
  /** Modules are never unloaded, so their number is bounded. */
  private static final int MAX_MODULES = 16_384;

  private final Card card;
  private final Nvrtc nvrtc;
  private final KernelStore store;
  private final Executor background;
  private final Map<String, Compilation> byShape = new ConcurrentHashMap<>();

  public Compiler(Card card, Nvrtc nvrtc, KernelStore store, Executor background) {
    this.card = card;
    this.nvrtc = nvrtc;
    this.store = store;
    this.background = background;
  }

  /** Sources of equal shape are equal, but a shape is far cheaper to make. */
  public Compilation get(String name, String shape, Supplier<String> source) {
    if (byShape.size() >= MAX_MODULES && !byShape.containsKey(shape)) {
      throw new Declined(Reason.MEMORY, "the card holds too many kernels");
    }
    return byShape.computeIfAbsent(shape, key -> new Compilation(name, source));
  }

  private byte[] compile(String source) {
    int architecture = card.architecture();
    return store.get(
        nvrtc.describe(architecture) + source, () -> nvrtc.compile(source, architecture));
  }

  /** One module, at any stage from its source to the card. */
  public final class Compilation {
    private final String name;
    private final FutureTask<byte[]> cubin;
    private final AtomicBoolean queued = new AtomicBoolean();
    private volatile @Nullable Kernels loaded;

    private Compilation(String name, Supplier<String> source) {
      this.name = name;
      cubin = new FutureTask<>(() -> Compiler.this.compile(source.get()));
    }

    /** If it is not, it is queued for compiling. One that failed is done too. */
    public boolean isDone() {
      if (!cubin.isDone() && !queued.getAndSet(true)) {
        background.execute(cubin);
      }
      return cubin.isDone();
    }

    /** Returns at once if another thread has begun to. */
    public void compile() {
      cubin.run();
    }

    public Kernels kernels() {
      Kernels kernels = loaded;
      return kernels != null ? kernels : load(await());
    }

    private synchronized Kernels load(byte[] image) {
      if (loaded == null) {
        loaded = card.load(name, image);
      }
      return loaded;
    }

    private byte[] await() {
      compile();
      try {
        return cubin.get();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new Declined(Reason.WAITING, "the task was interrupted");
      } catch (ExecutionException e) {
        if (e.getCause() instanceof UntranslatableException outside) {
          throw new Declined(Reason.UNSUPPORTED, String.valueOf(outside.getMessage()));
        }
        throw new IllegalStateException("A kernel does not compile", e.getCause());
      }
    }
  }
}
