package dev.bellows.cuda.driver;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kernels of one module that is loaded on a card. Threads may share it. */
public final class Kernels {
  private final Card card;
  private final String moduleName;
  private final long module;
  private final Map<String, Kernel> byName = new ConcurrentHashMap<>();

  /**
   * An {@code extern "C"} kernel whose parameters are each 8 bytes wide. Its name starts with its
   * module's.
   */
  public record Kernel(String name, long handle) {}

  Kernels(Card card, String moduleName, long module) {
    this.moduleName = moduleName;
    this.card = card;
    this.module = module;
  }

  public Kernel get(String name) {
    return byName.computeIfAbsent(name, this::find);
  }

  private Kernel find(String name) {
    card.makeCurrent();
    long[] handle = new long[1];
    card.call("cuModuleGetFunction", api -> api.cuModuleGetFunction(handle, module, name));
    return new Kernel(moduleName + "/" + name, handle[0]);
  }
}
