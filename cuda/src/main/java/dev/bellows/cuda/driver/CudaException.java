package dev.bellows.cuda.driver;

/** A driver call failed. Its subclass says what a caller can do about it. */
public sealed class CudaException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int OUT_OF_MEMORY = 2;
  private final int code;

  private CudaException(int code, String message) {
    super(message);
    this.code = code;
  }

  public static CudaException of(int code, String message) {
    if (StickyError.of(code).isPresent()) {
      return new Fatal(code, message);
    }
    return code == OUT_OF_MEMORY
        ? new OutOfMemory(code, message)
        : new CudaException(code, message);
  }

  /** The {@code CUresult}. */
  public int code() {
    return code;
  }

  /** Every later call in this process will fail too. */
  public static final class Fatal extends CudaException {
    private static final long serialVersionUID = 1;

    private Fatal(int code, String message) {
      super(code, message);
    }
  }

  /** The card is still sound, and less work may fit. */
  public static final class OutOfMemory extends CudaException {
    private static final long serialVersionUID = 1;

    private OutOfMemory(int code, String message) {
      super(code, message);
    }
  }
}
