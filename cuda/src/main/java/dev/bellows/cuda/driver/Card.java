package dev.bellows.cuda.driver;

import com.sun.jna.Pointer;
import dev.bellows.cuda.Supervision;
import java.util.function.ToIntFunction;

/** One GPU, with its primary context, which lives as long as the process. */
public final class Card {
  private static final int MULTIPROCESSOR_COUNT = 16;
  private static final int CAPABILITY_MAJOR = 75;
  private static final int CAPABILITY_MINOR = 76;

  private static final int NON_BLOCKING = 1;

  private final Driver driver;
  private final String name;
  private final String label;
  private final int architecture;
  private final int multiprocessors;
  private final long context;
  private volatile boolean refusedAKernel;

  /** Has no work, so that asking after the context's health waits for nothing. */
  private final long idleStream;

  Card(Driver driver, int device) {
    this.driver = driver;
    name = driver.nameOf(device);
    label = driver.labelOf(device);
    architecture =
        10 * driver.attribute(device, CAPABILITY_MAJOR)
            + driver.attribute(device, CAPABILITY_MINOR);
    multiprocessors = driver.attribute(device, MULTIPROCESSOR_COUNT);
    long[] retained = new long[1];
    call("cuDevicePrimaryCtxRetain", api -> api.cuDevicePrimaryCtxRetain(retained, device));
    context = retained[0];
    idleStream = newStream();
  }

  public String name() {
    return name;
  }

  /** Tells it from all other cards. */
  public String label() {
    return label;
  }

  public Supervision supervision() {
    return driver.supervision;
  }

  public Driver driver() {
    return driver;
  }

  /** The compute capability as NVRTC writes it: 80 for 8.0. */
  public int architecture() {
    return architecture;
  }

  public int multiprocessors() {
    return multiprocessors;
  }

  public long freeBytes() {
    makeCurrent();
    long[] free = new long[1];
    call("cuMemGetInfo", api -> api.cuMemGetInfo_v2(free, new long[1]));
    return free[0];
  }

  /** The contents are undefined. */
  public long allocate(long size) {
    long[] address = new long[1];
    call("cuMemAlloc", api -> api.cuMemAlloc_v2(address, size));
    return address[0];
  }

  /** No queued work may still use the memory. */
  public void free(long address) {
    call("cuMemFree", api -> api.cuMemFree_v2(address));
  }

  /** The code stays on the card for the process's life. */
  public Kernels load(String moduleName, byte[] cubin) {
    makeCurrent();
    long[] module = new long[1];
    call("cuModuleLoadData", api -> api.cuModuleLoadData(module, cubin));
    return new Kernels(this, moduleName, module[0]);
  }

  /** A context is current for each thread separately, and other libraries may change it. */
  public void makeCurrent() {
    call("cuCtxSetCurrent", api -> api.cuCtxSetCurrent(context));
  }

  /** Throws if the context is dead, which an earlier call's milder error may have hidden. */
  public void confirmSound() {
    makeCurrent();
    call("cuStreamSynchronize", api -> api.cuStreamSynchronize(idleStream));
  }

  /** For injecting faults: runs a kernel of no parameters past all checks, and gives its result. */
  public int runUnchecked(Kernels.Kernel kernel) {
    driver.api.cuCtxSetCurrent(context);
    int code =
        driver.api.cuLaunchKernel(
            kernel.handle(), 1, 1, 1, 1, 1, 1, 0, idleStream, new Pointer(0), 0);
    return code != 0 ? code : driver.api.cuStreamSynchronize(idleStream);
  }

  public boolean hasRefusedAKernel() {
    return refusedAKernel;
  }

  long newStream() {
    makeCurrent();
    long[] created = new long[1];
    call("cuStreamCreate", api -> api.cuStreamCreate(created, NON_BLOCKING));
    return created[0];
  }

  boolean isBanned(Kernels.Kernel kernel) {
    boolean banned = supervision().isBanned().test(label, kernel.name());
    if (banned) {
      refusedAKernel = true;
    }
    return banned;
  }

  void call(String function, ToIntFunction<DriverApi> call) {
    driver.call(function, call);
  }
}
