package ai.rapids.cudf;

/** Has the name of one of cuDF's exceptions, by which Bellows knows it. */
public class CudaException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CudaException(String message) {
    super(message);
  }
}
