package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** A device's batch. The host keeps it, or can read it again, so either device can take it. */
public interface Parcel {
  Size size();

  Table load(Work work);

  /** See {@link Source#stagesInReader}. */
  Operator open(LongConsumer countRead);

  /** Empty if it cannot be divided as it stands. */
  List<Parcel> halves();

  /** The device has finished with it. */
  default void onLoaded() {}

  static <T> List<Parcel> halve(List<T> parts, Function<List<T>, Parcel> join) {
    int middle = parts.size() / 2;
    return middle == 0
        ? List.of()
        : List.of(
            join.apply(parts.subList(0, middle)), join.apply(parts.subList(middle, parts.size())));
  }
}
