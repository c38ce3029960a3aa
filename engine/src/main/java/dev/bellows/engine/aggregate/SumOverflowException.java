package dev.bellows.engine.aggregate;

/** An exact sum left 64 bits. The host turns this into its own error. */
public final class SumOverflowException extends ArithmeticException {
  private static final long serialVersionUID = 1;

  public final long total;
  public final long addend;

  SumOverflowException(long total, long addend) {
    super("long overflow");
    this.total = total;
    this.addend = addend;
  }
}
