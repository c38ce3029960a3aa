package dev.bellows.cuda.driver;

/** One GPU, with its primary context, which lives as long as the process. */
public final class Card {
  private static final int MULTIPROCESSOR_COUNT = 16;
  private static final int CAPABILITY_MAJOR = 75;
  private static final int CAPABILITY_MINOR = 76;

  final DriverApi api;
  private final Driver driver;
  private final int device;
  private final long context;
  private final int multiprocessors;

  Card(Driver driver, int device) {
    this.driver = driver;
    this.device = device;
    api = driver.api;
    long[] retained = new long[1];
    check("cuDevicePrimaryCtxRetain", api.cuDevicePrimaryCtxRetain(retained, device));
    context = retained[0];
    multiprocessors = driver.attribute(device, MULTIPROCESSOR_COUNT);
  }

  public String name() {
    return driver.nameOf(device);
  }

  public Driver driver() {
    return driver;
  }

  /** The compute capability as NVRTC writes it: 80 for 8.0. */
  public int architecture() {
    return 10 * driver.attribute(device, CAPABILITY_MAJOR)
        + driver.attribute(device, CAPABILITY_MINOR);
  }

  public int multiprocessors() {
    return multiprocessors;
  }

  public long freeBytes() {
    makeCurrent();
    long[] free = new long[1];
    check("cuMemGetInfo", api.cuMemGetInfo_v2(free, new long[1]));
    return free[0];
  }

  /** The contents are undefined. */
  public long allocate(long size) {
    long[] address = new long[1];
    check("cuMemAlloc", api.cuMemAlloc_v2(address, size));
    return address[0];
  }

  /** No queued work may still use the memory. */
  public void free(long address) {
    check("cuMemFree", api.cuMemFree_v2(address));
  }

  /** The code stays on the card for the process's life. */
  public Kernels load(byte[] cubin) {
    makeCurrent();
    long[] module = new long[1];
    check("cuModuleLoadData", api.cuModuleLoadData(module, cubin));
    return new Kernels(this, module[0]);
  }

  /** A context is current for each thread separately, and other libraries may change it. */
  public void makeCurrent() {
    check("cuCtxSetCurrent", api.cuCtxSetCurrent(context));
  }

  void check(String function, int code) {
    driver.check(function, code);
  }
}
