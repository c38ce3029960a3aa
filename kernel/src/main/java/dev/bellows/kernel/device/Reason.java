package dev.bellows.kernel.device;

/** Why the CPU does some work, and not a device. */
public enum Reason {
  /** The executor has no device that works. */
  ABSENT,
  /** The work is too little to pay for the trip. */
  SMALL,
  /** The device is starting, compiling or busy. */
  WAITING,
  /** The work is above the maximum, or memory ran out. */
  MEMORY,
  /** There is no kernel for the work, or for one of its values. */
  UNSUPPORTED
}
