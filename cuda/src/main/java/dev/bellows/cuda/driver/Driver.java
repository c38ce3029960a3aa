package dev.bellows.cuda.driver;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** NVIDIA's driver, and the cards that it shows this process. */
public final class Driver {
  private static final int PCI_BUS = 33;
  private static final int PCI_DEVICE = 34;
  private static final int PCI_DOMAIN = 50;

  final DriverApi api;

  public Driver(DriverApi api) {
    this.api = api;
    check("cuInit", api.cuInit(0));
  }

  public static DriverApi bind(String library) {
    return Bindings.load(library, DriverApi.class);
  }

  /** As in 13000 for CUDA 13.0, the latest that it can run. */
  public int cudaVersion() {
    int[] version = new int[1];
    check("cuDriverGetVersion", api.cuDriverGetVersion(version));
    return version[0];
  }

  /** The visible cards, in CUDA's order. */
  public List<Integer> devices() {
    int[] result = new int[1];
    check("cuDeviceGetCount", api.cuDeviceGetCount(result));
    List<Integer> devices = new ArrayList<>();
    for (int count = result[0]; devices.size() < count; devices.add(result[0])) {
      check("cuDeviceGet", api.cuDeviceGet(result, devices.size()));
    }
    return devices;
  }

  /** The visible cards, in the order in which nvidia-smi numbers them. */
  public List<Integer> devicesByBus() {
    Comparator<Integer> byAddress =
        Comparator.<Integer>comparingInt(device -> attribute(device, PCI_DOMAIN))
            .thenComparingInt(device -> attribute(device, PCI_BUS))
            .thenComparingInt(device -> attribute(device, PCI_DEVICE));
    return devices().stream().sorted(byAddress).toList();
  }

  public String nameOf(int device) {
    byte[] text = new byte[256];
    check("cuDeviceGetName", api.cuDeviceGetName(text, text.length, device));
    return Native.toString(text);
  }

  public Card open(int device) {
    return new Card(this, device);
  }

  int attribute(int device, int attribute) {
    int[] value = new int[1];
    check("cuDeviceGetAttribute", api.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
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
}
