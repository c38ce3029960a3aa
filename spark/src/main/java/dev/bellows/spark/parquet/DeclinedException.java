package dev.bellows.spark.parquet;

/** Carries a reason out to {@link ParquetFiles#open}, which returns it as a value. */
final class DeclinedException extends Exception {
  private static final long serialVersionUID = 1L;

  final String reason;

  DeclinedException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }
}
