package dev.bellows.cuda.translate;

/** Some code is outside the subset of Java that runs on a GPU. */
public final class UntranslatableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UntranslatableException(String reason) {
    super(reason);
  }
}
