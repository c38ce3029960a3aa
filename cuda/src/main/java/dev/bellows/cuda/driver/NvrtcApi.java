package dev.bellows.cuda.driver;

import com.sun.jna.Library;

/** The functions of {@code nvrtc.h} that Bellows calls, in the manner of {@link DriverApi}. */
public interface NvrtcApi extends Library {
  int nvrtcVersion(int[] major, int[] minor);

  int nvrtcGetNumSupportedArchs(int[] count);

  int nvrtcGetSupportedArchs(int[] architectures);

  int nvrtcCreateProgram(
      long[] program, String source, String name, int headerCount, long headers, long headerNames);

  int nvrtcCompileProgram(long program, int optionCount, String[] options);

  int nvrtcGetProgramLogSize(long program, long[] size);

  int nvrtcGetProgramLog(long program, byte[] log);

  int nvrtcGetCUBINSize(long program, long[] size);

  int nvrtcGetCUBIN(long program, byte[] cubin);

  int nvrtcDestroyProgram(long[] program);
}
