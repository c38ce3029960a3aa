package dev.bellows.kernel.device;

/** A device's job has ended with no result and no effect. */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Reason reason;

  public Declined(Reason reason, String detail) {
    super(detail, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
