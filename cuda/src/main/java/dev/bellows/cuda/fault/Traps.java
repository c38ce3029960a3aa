package dev.bellows.cuda.fault;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.Kernels;
import dev.bellows.cuda.driver.Kernels.Kernel;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Kernels that break the card's context for real. */
public final class Traps {
  public static final String SOURCE =
      """
      extern "C" __global__ void inject_trap() { __trap(); }
      extern "C" __global__ void inject_assert() { assert(threadIdx.x > 0); }
      """;

  private final Card card;
  private final Map<String, Kernel> kernels;

  Traps(CudaDevice device) {
    card = device.card();
    Kernels module = card.load("faults", device.compiler().compile(SOURCE, card.architecture()));
    kernels =
        Stream.of("inject_trap", "inject_assert")
            .collect(Collectors.toMap(name -> name, module::get));
  }

  /** Returns the error that the kernel ended with. */
  int spring(String name) {
    return card.runUnchecked(Objects.requireNonNull(kernels.get(name)));
  }
}
