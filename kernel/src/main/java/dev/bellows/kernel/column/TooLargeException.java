package dev.bellows.kernel.column;

/** The values of one batch would take too much memory together. */
public final class TooLargeException extends RuntimeException {
  /** What one function's results may take, if its rows could be done a few at a time. */
  public static final int MAX_BYTES = 8 << 20;

  private static final long serialVersionUID = 1;

  public TooLargeException() {
    super("The values of one batch of rows are too large", null, false, false);
  }
}
