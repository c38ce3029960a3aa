package dev.bellows.cuda.driver;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** The errors after which every CUDA call in a process fails, as the driver's header names them. */
public enum StickyError {
  ECC_UNCORRECTABLE(214, "ECCUncorrectable", "uncorrectable ECC error"),
  NVLINK_UNCORRECTABLE(220, "NvlinkUncorrectable", "uncorrectable NVLink error"),
  CONTAINED(226, "Contained", "Invalid access of peer GPU memory"),
  ILLEGAL_ADDRESS(700, "IllegalAddress", "an illegal memory access was encountered"),
  LAUNCH_TIMEOUT(702, "LaunchTimeout", "the launch timed out"),
  ASSERT(710, "Assert", "device-side assert triggered"),
  HARDWARE_STACK_ERROR(714, "HardwareStackError", "hardware stack error"),
  ILLEGAL_INSTRUCTION(715, "IllegalInstruction", "an illegal instruction was encountered"),
  MISALIGNED_ADDRESS(716, "MisalignedAddress", "misaligned address"),
  INVALID_ADDRESS_SPACE(717, "InvalidAddressSpace", "not supported on global/shared address space"),
  INVALID_PC(718, "InvalidPc", "invalid program counter"),
  LAUNCH_FAILED(719, "LaunchFailure", "unspecified launch failure"),
  TENSOR_MEMORY_LEAK(721, "TensorMemoryLeak", "tensor memory not completely freed"),
  MPS_CLIENT_TERMINATED(810, "MpsClientTerminated", "client has been terminated"),
  EXTERNAL_DEVICE(911, "ExternalDevice", "error has occured in external entity"),
  UNKNOWN(999, "Unknown", "cudaErrorUnknown");

  public final int code;
  private final String runtimeName;
  private final String description;

  StickyError(int code, String runtimeSuffix, String description) {
    this.code = code;
    runtimeName = "cudaError" + runtimeSuffix;
    this.description = description;
  }

  public static Optional<StickyError> of(int code) {
    return Arrays.stream(values()).filter(error -> error.code == code).findFirst();
  }

  /** By the driver's name for it, the runtime's, or the words in which they describe it. */
  public static Optional<StickyError> namedIn(String message) {
    return Arrays.stream(values())
        .filter(
            error ->
                Stream.of(error.driverName(), error.runtimeName, error.description)
                    .anyMatch(message::contains))
        .findFirst();
  }

  public String driverName() {
    return "CUDA_ERROR_" + name();
  }

  /** The others come from the hardware or from outside the process, whatever is running. */
  boolean mayBeAKernelsDoing() {
    return code >= ILLEGAL_ADDRESS.code && code <= TENSOR_MEMORY_LEAK.code;
  }
}
