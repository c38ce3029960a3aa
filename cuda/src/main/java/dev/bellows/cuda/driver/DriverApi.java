package dev.bellows.cuda.driver;

import com.sun.jna.Library;
import com.sun.jna.Pointer;

/**
 * The functions of {@code cuda.h} that Bellows calls, under their symbols' names. Handles,
 * addresses and sizes are {@code long}; an array of one element receives a result.
 */
public interface DriverApi extends Library {
  int cuInit(int flags);

  int cuGetErrorName(int error, long[] name);

  int cuDriverGetVersion(int[] version);

  int cuDeviceGetCount(int[] count);

  int cuDeviceGet(int[] device, int ordinal);

  int cuDeviceGetName(byte[] name, int capacity, int device);

  int cuDeviceGetUuid_v2(Pointer uuid, int device);

  int cuDeviceGetAttribute(int[] value, int attribute, int device);

  int cuDevicePrimaryCtxRetain(long[] context, int device);

  int cuCtxSetCurrent(long context);

  int cuMemGetInfo_v2(long[] free, long[] total);

  int cuMemAlloc_v2(long[] address, long size);

  int cuMemFree_v2(long address);

  int cuMemAllocHost_v2(long[] address, long size);

  int cuMemFreeHost(long address);

  int cuMemcpyHtoDAsync_v2(long target, long source, long size, long stream);

  int cuMemcpyDtoHAsync_v2(long target, long source, long size, long stream);

  int cuMemcpyDtoDAsync_v2(long target, long source, long size, long stream);

  int cuMemsetD8Async(long target, byte value, long size, long stream);

  int cuStreamCreate(long[] stream, int flags);

  int cuStreamSynchronize(long stream);

  int cuStreamWaitEvent(long stream, long event, int flags);

  int cuEventCreate(long[] event, int flags);

  int cuEventRecord(long event, long stream);

  int cuEventSynchronize(long event);

  int cuModuleLoadData(long[] module, byte[] image);

  int cuModuleGetFunction(long[] function, long module, String name);

  int cuLaunchKernel(
      long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int sharedBytes,
      long stream,
      Pointer parameters,
      long extra);
}
