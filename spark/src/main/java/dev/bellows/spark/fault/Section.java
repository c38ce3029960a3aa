package dev.bellows.spark.fault;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** An object in a JSON file that people type. A mistake is refused under its key's whole path. */
final class Section {
  final String path;
  final JsonNode node;

  /** The path is empty, or ends with a dot. */
  Section(String path, JsonNode node) {
    if (!node.isObject()) {
      String name = path.isEmpty() ? "the file" : path.substring(0, path.length() - 1);
      throw new IllegalArgumentException(name + " must be an object in braces");
    }
    this.path = path;
    this.node = node;
  }

  /** JSON has no comments, so keys that end in that word serve as them. */
  List<String> keys() {
    return node.properties().stream()
        .map(Map.Entry::getKey)
        .filter(key -> !key.endsWith("comment"))
        .toList();
  }

  Section allowing(Set<String> known) {
    for (String key : keys()) {
      if (!known.contains(key)) {
        throw mistake(key, "is not one of " + new TreeSet<>(known));
      }
    }
    return this;
  }

  /** Empty if it is absent. */
  Section section(String key) {
    return new Section(
        path + key + ".", node.has(key) ? node.path(key) : JsonNodeFactory.instance.objectNode());
  }

  /** One object, or an array of them. */
  List<Section> sections(String key) {
    JsonNode value = node.path(key);
    return value.isArray()
        ? IntStream.range(0, value.size())
            .mapToObj(i -> new Section(path + key + "[" + i + "].", value.path(i)))
            .toList()
        : List.of(section(key));
  }

  String text(String key) {
    if (node.path(key).isContainerNode() || node.path(key).isNull()) {
      throw mistake(key, "must be one value, not " + node.path(key));
    }
    return node.path(key).asText().strip();
  }

  boolean flag(String key) {
    if (node.has(key) && !text(key).matches("(?i)true|false")) {
      throw mistake(key, "must be true or false, not " + node.path(key));
    }
    return Boolean.parseBoolean(text(key));
  }

  long integer(String key, long least, long most, long absent) {
    try {
      return number(key, least, most, absent).longValueExact();
    } catch (ArithmeticException e) {
      throw mistake(key, "must be a whole number, not " + node.path(key));
    }
  }

  BigDecimal number(String key, long least, long most, long absent) {
    try {
      BigDecimal value = node.has(key) ? new BigDecimal(text(key)) : BigDecimal.valueOf(absent);
      if (value.compareTo(BigDecimal.valueOf(least)) >= 0
          && value.compareTo(BigDecimal.valueOf(most)) <= 0) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw mistake(key, "must be a number, not " + node.path(key));
    }
    throw mistake(
        key,
        "must be from "
            + least
            + (most == Long.MAX_VALUE ? " up" : " to " + most)
            + ", not "
            + node.path(key));
  }

  IllegalArgumentException mistake(String key, String complaint) {
    return new IllegalArgumentException(path + key + " " + complaint);
  }
}
