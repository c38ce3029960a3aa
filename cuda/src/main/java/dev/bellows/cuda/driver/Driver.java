package dev.bellows.cuda.driver;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.bellows.cuda.Supervision;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.ToIntFunction;

/** NVIDIA's driver, and the cards that it shows this process. */
public final class Driver {
  private static final int PCI_BUS = 33;
  private static final int PCI_DEVICE = 34;
  private static final int PCI_DOMAIN = 50;

  final DriverApi api;
  final Supervision supervision;

  public Driver(DriverApi functions, Supervision supervision) {
    this.api = functions;
    this.supervision = supervision;
    call("cuInit", api -> api.cuInit(0));
  }

  public static DriverApi bind(String library) {
    return Bindings.load(library, DriverApi.class);
  }

  /** As in 13000 for CUDA 13.0, the latest that it can run. */
  public int cudaVersion() {
    int[] version = new int[1];
    call("cuDriverGetVersion", api -> api.cuDriverGetVersion(version));
    return version[0];
  }

  /** The visible cards, in CUDA's order. */
  public List<Integer> devices() {
    int[] result = new int[1];
    call("cuDeviceGetCount", api -> api.cuDeviceGetCount(result));
    List<Integer> devices = new ArrayList<>();
    for (int count = result[0]; devices.size() < count; devices.add(result[0])) {
      call("cuDeviceGet", api -> api.cuDeviceGet(result, devices.size()));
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
    call("cuDeviceGetName", api -> api.cuDeviceGetName(text, text.length, device));
    return Native.toString(text);
  }

  /** The model and the UUID, as nvidia-smi shows them. No other card has the same. */
  public String labelOf(int device) {
    try (Memory bytes = new Memory(2 * Long.BYTES)) {
      call("cuDeviceGetUuid", api -> api.cuDeviceGetUuid_v2(bytes, device));
      ByteBuffer words = ByteBuffer.wrap(bytes.getByteArray(0, 2 * Long.BYTES));
      return nameOf(device) + " GPU-" + new UUID(words.getLong(), words.getLong());
    }
  }

  public Card open(int device) {
    return new Card(this, device);
  }

  int attribute(int device, int attribute) {
    int[] value = new int[1];
    call("cuDeviceGetAttribute", api -> api.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  void call(String function, ToIntFunction<DriverApi> call) {
    call(function, "", call);
  }

  /** Every call of the driver passes through here, and so every error is classified here. */
  void call(String function, String kernel, ToIntFunction<DriverApi> call) {
    Health health = supervision.health();
    int code =
        health.guard(
            function,
            () -> supervision.interceptor().call(function, kernel, () -> call.applyAsInt(api)));
    if (code != 0) {
      String subject = kernel.isEmpty() ? function : function + " of " + kernel;
      CudaException error =
          CudaException.of(
              code, "%s failed with %d, %s".formatted(subject, code, nameOfError(code)));
      throw error instanceof CudaException.Fatal ? health.giveUp(error) : error;
    }
  }

  private String nameOfError(int code) {
    return StickyError.of(code)
        .map(StickyError::driverName)
        .orElseGet(
            () -> {
              long[] text = new long[1];
              return api.cuGetErrorName(code, text) == 0
                  ? new Pointer(text[0]).getString(0)
                  : "an unknown error";
            });
  }
}
