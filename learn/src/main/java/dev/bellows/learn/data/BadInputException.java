package dev.bellows.learn.data;

/** The data or the parameters are at fault, so trying again would not help. */
public final class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }
}
