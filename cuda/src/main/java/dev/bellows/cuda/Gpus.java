package dev.bellows.cuda;

import dev.bellows.kernel.device.Device;

/** Finds this process's GPU. */
public final class Gpus {
  private Gpus() {}

  /** The outcome of looking for a GPU. */
  public sealed interface Result {}

  public record Found(Device device) implements Result {}

  /** The reason names what is missing and how to get it. */
  public record Missing(String reason) implements Result {}

  /** Looks once; every later call, from any thread, gets the same result. */
  public static Result open() {
    return new Missing("this build of Bellows has no CUDA bindings");
  }
}
