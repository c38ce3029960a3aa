package dev.bellows.cuda.driver;

import com.sun.jna.Library;
import com.sun.jna.Native;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** NVIDIA's compiler of CUDA C. It needs no GPU, and threads may share it. */
public final class Nvrtc {
  private final NvrtcApi api;
  private final Path library;

  /** NVRTC opens these by name when it compiles, and finds them only if they are loaded. */
  @SuppressWarnings("UnusedVariable")
  private final List<Library> builtins;

  private Nvrtc(Path library, List<Library> builtins) {
    this.library = library;
    api = Bindings.load(library.toString(), NvrtcApi.class);
    this.builtins = builtins;
  }

  public static Nvrtc load(Path library) {
    List<Library> builtins =
        Libraries.children(library.resolveSibling(""), "libnvrtc-builtins\\.so\\.\\d+\\.\\d+")
            .map(path -> Bindings.load(path.toString(), Library.class))
            .toList();
    return new Nvrtc(library, builtins);
  }

  /** Why this version cannot serve the card, if it cannot. */
  public Optional<String> mismatch(Card card) {
    if (version()[0] > card.driver().cudaVersion() / 1000) {
      return Optional.of("is for CUDA %d, which is newer than the driver".formatted(version()[0]));
    }
    int architecture = card.architecture();
    return Arrays.stream(architectures()).anyMatch(supported -> supported == architecture)
        ? Optional.empty()
        : Optional.of("cannot compile for sm_" + architecture);
  }

  /** The architectures that it can compile for, in ascending order. */
  public int[] architectures() {
    int[] count = new int[1];
    check("nvrtcGetNumSupportedArchs", api.nvrtcGetNumSupportedArchs(count));
    int[] architectures = new int[count[0]];
    check("nvrtcGetSupportedArchs", api.nvrtcGetSupportedArchs(architectures));
    return architectures;
  }

  /** Gives a CUBIN. A multiply and an add are never fused, since Java rounds each. */
  public byte[] compile(String source, int architecture) {
    String[] options = options(architecture);
    long[] program = new long[1];
    check("nvrtcCreateProgram", api.nvrtcCreateProgram(program, source, "bellows.cu", 0, 0, 0));
    try {
      if (api.nvrtcCompileProgram(program[0], options.length, options) != 0) {
        throw new IllegalStateException("NVRTC could not compile a kernel:\n" + log(program[0]));
      }
      return cubin(program[0]);
    } finally {
      check("nvrtcDestroyProgram", api.nvrtcDestroyProgram(program));
    }
  }

  /** Its version and file. */
  @Override
  public String toString() {
    return "%d.%d, %s".formatted(version()[0], version()[1], library);
  }

  /** All that a CUBIN depends on, apart from its source. */
  public String describe(int architecture) {
    return this + Arrays.toString(options(architecture)) + library.toFile().lastModified();
  }

  private static String[] options(int architecture) {
    return new String[] {"--gpu-architecture=sm_" + architecture, "--std=c++17", "--fmad=false"};
  }

  private int[] version() {
    int[] major = new int[1];
    int[] minor = new int[1];
    check("nvrtcVersion", api.nvrtcVersion(major, minor));
    return new int[] {major[0], minor[0]};
  }

  private byte[] cubin(long program) {
    long[] size = new long[1];
    check("nvrtcGetCUBINSize", api.nvrtcGetCUBINSize(program, size));
    byte[] cubin = new byte[Math.toIntExact(size[0])];
    check("nvrtcGetCUBIN", api.nvrtcGetCUBIN(program, cubin));
    return cubin;
  }

  private String log(long program) {
    long[] size = new long[1];
    check("nvrtcGetProgramLogSize", api.nvrtcGetProgramLogSize(program, size));
    byte[] log = new byte[Math.toIntExact(size[0])];
    check("nvrtcGetProgramLog", api.nvrtcGetProgramLog(program, log));
    return Native.toString(log);
  }

  private static void check(String function, int code) {
    if (code != 0) {
      throw new IllegalStateException(function + " failed with " + code);
    }
  }
}
