package dev.bellows.cuda.driver;

import com.sun.jna.Native;
import com.sun.jna.Pointer;

/** The first visible GPU, with its primary context, which lives as long as the process. */
public final class Card {
  private static final int MULTIPROCESSOR_COUNT = 16;
  private static final int CAPABILITY_MAJOR = 75;
  private static final int CAPABILITY_MINOR = 76;

  final DriverApi api;
  private final int device;
  private final long context;
  private final String name;
  private final int multiprocessors;

  private Card(DriverApi api) {
    this.api = api;
    check("cuInit", api.cuInit(0));
    int[] first = new int[1];
    check("cuDeviceGet", api.cuDeviceGet(first, 0));
    device = first[0];
    long[] retained = new long[1];
    check("cuDevicePrimaryCtxRetain", api.cuDevicePrimaryCtxRetain(retained, device));
    context = retained[0];
    byte[] text = new byte[256];
    check("cuDeviceGetName", api.cuDeviceGetName(text, text.length, device));
    name = Native.toString(text);
    multiprocessors = attribute(MULTIPROCESSOR_COUNT);
  }

  public static Card open(String driverLibrary) {
    return new Card(Bindings.load(driverLibrary, DriverApi.class));
  }

  public String name() {
    return name;
  }

  /** The compute capability as NVRTC writes it: 80 for 8.0. */
  public int architecture() {
    return 10 * attribute(CAPABILITY_MAJOR) + attribute(CAPABILITY_MINOR);
  }

  /** The latest major version of CUDA that the driver can run. */
  public int cudaMajorVersion() {
    int[] version = new int[1];
    check("cuDriverGetVersion", api.cuDriverGetVersion(version));
    return version[0] / 1000;
  }

  public long freeBytes() {
    makeCurrent();
    long[] free = new long[1];
    check("cuMemGetInfo", api.cuMemGetInfo_v2(free, new long[1]));
    return free[0];
  }

  /** The code stays on the card for the process's life. */
  public Kernels load(byte[] cubin) {
    makeCurrent();
    long[] module = new long[1];
    check("cuModuleLoadData", api.cuModuleLoadData(module, cubin));
    return new Kernels(this, module[0]);
  }

  int multiprocessors() {
    return multiprocessors;
  }

  /** A context is current for each thread separately, and other libraries may change it. */
  void makeCurrent() {
    check("cuCtxSetCurrent", api.cuCtxSetCurrent(context));
  }

  /** Every result of the driver passes through here. */
  void check(String function, int code) {
    if (code != 0) {
      long[] text = new long[1];
      boolean known = api.cuGetErrorName(code, text) == 0;
      String errorName = known ? new Pointer(text[0]).getString(0) : "an unknown error";
      throw CudaException.of(code, "%s failed with %d, %s".formatted(function, code, errorName));
    }
  }

  private int attribute(int attribute) {
    int[] value = new int[1];
    check("cuDeviceGetAttribute", api.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }
}
