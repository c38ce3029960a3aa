package dev.bellows.cuda.driver;

/** A point in a stream's work, which moves forward each time that it is recorded. */
final class Event {
  private static final int DISABLE_TIMING = 2;

  private final Card card;
  private final long handle;

  Event(Card card) {
    this.card = card;
    long[] created = new long[1];
    card.call("cuEventCreate", api -> api.cuEventCreate(created, DISABLE_TIMING));
    handle = created[0];
  }

  void record(long stream) {
    card.call("cuEventRecord", api -> api.cuEventRecord(handle, stream));
  }

  void holdBack(long stream) {
    card.call("cuStreamWaitEvent", api -> api.cuStreamWaitEvent(stream, handle, 0));
  }

  void await() {
    card.call("cuEventSynchronize", api -> api.cuEventSynchronize(handle));
  }
}
