package dev.bellows.kernel.json;

import dev.bellows.kernel.device.FieldLayout;
import java.io.Serializable;
import java.util.List;

/** What SQL's from_json is asked to make of a value. */
public sealed interface JsonShape extends Serializable {
  default FieldLayout layout() {
    return FieldLayout.BYTES;
  }

  /** A boolean, an int, a long, a double or a string. */
  record Scalar(@Override FieldLayout layout) implements JsonShape {}

  /** Its names are distinct. */
  record Struct(List<String> names, List<JsonShape> fields) implements JsonShape {}

  /** A list of one shape. */
  record Array(JsonShape element) implements JsonShape {}
}
