package ai.rapids.cudf;

/** Has the name of cuDF's exception, by which Bellows knows it. */
public final class CudfException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CudfException(String message) {
    super(message);
  }
}
