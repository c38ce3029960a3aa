package dev.bellows.kernel.json;

import dev.bellows.kernel.function.Strings;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;

/** The name of an object's member. Its first sort word tells it from nearly all others. */
@SuppressWarnings("ArrayRecordComponent")
public record JsonName(byte[] bytes, long firstWord) implements Serializable {
  static JsonName of(byte[] bytes) {
    return new JsonName(bytes, Strings.sortWord(bytes, bytes.length, 0));
  }

  static JsonName of(String name) {
    return of(name.getBytes(StandardCharsets.UTF_8));
  }

  /** Whether a name with the same first word is this one. */
  boolean endsAs(byte[] text, long slice) {
    return bytes.length <= Strings.BYTES_IN_A_SORT_WORD
        || Strings.equal(text, slice, bytes, bytes.length);
  }
}
