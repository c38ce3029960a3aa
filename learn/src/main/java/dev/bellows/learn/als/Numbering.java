package dev.bellows.learn.als;

import dev.bellows.learn.data.Ints;
import java.util.Arrays;

/** Numbers ids as they are met, and afterwards in order. */
final class Numbering {
  private final Ints ids = new Ints();

  /** Open addressing over numbers plus 1. */
  private int[] slots = new int[16];

  int numberOf(int id) {
    int slot = slotOf(id);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    ids.add(id);
    slots[slot] = ids.size();
    if (2 * ids.size() > slots.length) {
      slots = new int[2 * slots.length];
      for (int number = 0; number < ids.size(); number++) {
        slots[slotOf(ids.get(number))] = number + 1;
      }
    }
    return ids.size() - 1;
  }

  /**
   * Gives the ids by their blocks and then ascending, and changes numbers to places among those.
   */
  int[] renumber(int[] numbers, int blocks) {
    int[] sorted =
        Arrays.stream(ids.toArray())
            .mapToLong(id -> ((long) Math.floorMod(id, blocks) << 32) + id)
            .sorted()
            .mapToInt(key -> (int) key)
            .toArray();
    int[] places = new int[sorted.length];
    for (int place = 0; place < sorted.length; place++) {
      places[numberOf(sorted[place])] = place;
    }
    Arrays.setAll(numbers, i -> places[numbers[i]]);
    return sorted;
  }

  private int slotOf(int id) {
    int slot = (id * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    while (slots[slot] != 0 && ids.get(slots[slot] - 1) != id) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
