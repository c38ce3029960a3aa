package dev.bellows.cuda.driver;

/** A point in a stream's work, which moves forward each time that it is recorded. */
final class Event {
  private static final int DISABLE_TIMING = 2;

  private final Card card;
  private final long handle;

  Event(Card card) {
    this.card = card;
    long[] created = new long[1];
    card.check("cuEventCreate", card.api.cuEventCreate(created, DISABLE_TIMING));
    handle = created[0];
  }

  void record(long stream) {
    card.check("cuEventRecord", card.api.cuEventRecord(handle, stream));
  }

  void holdBack(long stream) {
    card.check("cuStreamWaitEvent", card.api.cuStreamWaitEvent(stream, handle, 0));
  }

  void await() {
    card.check("cuEventSynchronize", card.api.cuEventSynchronize(handle));
  }
}
