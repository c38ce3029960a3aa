package dev.bellows.cuda;

import dev.bellows.cuda.driver.Driver;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of a host's cards a process uses. */
public interface CardChoice {
  CardChoice FIRST = inTurn(() -> 0);

  /** Empty if the wanted card is not visible. */
  Optional<Integer> pick(Driver driver);

  /** {@code turn} numbers the processes of this host, and is asked only if there is a choice. */
  static CardChoice inTurn(IntSupplier turn) {
    return driver -> {
      List<Integer> devices = driver.devices();
      return devices.size() <= 1
          ? devices.stream().findFirst()
          : Optional.of(devices.get(Math.floorMod(turn.getAsInt(), devices.size())));
    };
  }

  /**
   * The card at an address from Spark's resource scheduling: an entry of {@code
   * CUDA_VISIBLE_DEVICES}, or if that is not set, an index as nvidia-smi shows it.
   */
  static CardChoice assigned(String address, @Nullable String visibleDevices) {
    return driver -> {
      List<Integer> devices = visibleDevices == null ? driver.devicesByBus() : driver.devices();
      List<String> addresses =
          visibleDevices == null
              ? IntStream.range(0, devices.size()).mapToObj(Integer::toString).toList()
              : Arrays.stream(visibleDevices.split(",")).map(String::strip).toList();
      // A container that was given one card may know it by another address.
      int place = devices.size() == 1 ? 0 : addresses.indexOf(address.strip());
      return place >= 0 && place < devices.size()
          ? Optional.of(devices.get(place))
          : Optional.empty();
    };
  }
}
