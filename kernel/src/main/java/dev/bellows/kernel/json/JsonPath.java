package dev.bellows.kernel.json;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names and indexes that lead to a value. */
public record JsonPath(List<Step> steps) implements Serializable {
  private static final Pattern STEP =
      Pattern.compile("\\.([\\w-]+)|\\['([\\w-][\\w .-]*)'\\]|\\[(\\d{1,9})\\]");

  /** A name, or if there is none an index. */
  public record Step(@Nullable JsonName name, int index) implements Serializable {}

  public static JsonPath ofName(byte[] name) {
    return new JsonPath(List.of(new Step(JsonName.of(name), 0)));
  }

  /** Empty for a path with no steps, or with any of another kind. */
  public static Optional<JsonPath> parse(String path) {
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    int at = 1;
    for (; at < path.length() && step.region(at, path.length()).lookingAt(); at = step.end()) {
      String name = step.group(1) != null ? step.group(1) : step.group(2);
      steps.add(
          name == null
              ? new Step(null, Integer.parseInt(step.group(3)))
              : new Step(JsonName.of(name), 0));
    }
    return path.startsWith("$") && at > 1 && at == path.length()
        ? Optional.of(new JsonPath(steps))
        : Optional.empty();
  }
}
