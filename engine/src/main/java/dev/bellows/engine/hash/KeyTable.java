package dev.bellows.engine.hash;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import java.util.List;

/**
 * Numbers distinct keys from 0, mostly in the order in which they come. Null is a key like any
 * other. Once it is filled, many threads may look keys up.
 */
public interface KeyTable {
  int ABSENT = -1;

  static KeyTable create(List<Type> types) {
    if (types.contains(Type.BYTES) || types.contains(Type.WIDE_DECIMAL)) {
      return new RowKeyTable(types);
    }
    return types.size() == 1 ? new WordKeyTable(types.get(0)) : new PackedKeyTable(types);
  }

  /** Makes room for all these keys at once. They may be more than a batch. */
  void expect(Batch keys);

  void insert(Batch keys, int[] ids);

  /** The hasher is the calling thread's. */
  void find(Batch keys, KeyHasher hasher, int[] ids);

  int size();

  /** The distinct keys, by id. */
  Batch keys();

  long retainedBytes();

  long largestArrayBytes();
}
