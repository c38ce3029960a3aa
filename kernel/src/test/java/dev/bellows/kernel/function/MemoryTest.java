package dev.bellows.kernel.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private final byte[] bytes = new byte[11];

  @Test
  void reachesTheLastByteInLittleEndianOrder() {
    Memory.writeLong(bytes, 3, 0x0807060504030201L);
    assertThat(bytes).containsExactly(0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8);
    assertThat(Memory.readInt(bytes, 7)).isEqualTo(0x08070605);
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, -1, 8, 11, Integer.MAX_VALUE - 2})
  void refusesWhatLiesOutside(int offset) {
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Memory.readInt(bytes, offset));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Memory.readLong(bytes, offset));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Memory.writeInt(bytes, offset, 1));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Memory.writeLong(bytes, offset, 1));
    assertThat(bytes).containsOnly(0);
  }
}
