package dev.bellows.learn.data;

import java.util.Iterator;
import java.util.List;

/** A block of rows to learn from. */
public record Examples(Features features, Targets targets) {
  /** As arrays of primitives, which every serializer knows. */
  public List<Object> toArrays() {
    return List.of(
        new int[] {features.width(), Float.floatToIntBits(features.absent())},
        features.values(),
        features.starts(),
        features.indexes(),
        targets.keys(),
        targets.labels(),
        targets.weights(),
        targets.margins(),
        targets.groups());
  }

  /** Takes one block's arrays, of which the first has been read. */
  public static Examples ofArrays(int[] head, Iterator<Object> rest) {
    float[] values = (float[]) rest.next();
    int[] starts = (int[]) rest.next();
    int[] indexes = (int[]) rest.next();
    Targets targets =
        new Targets(
            (long[]) rest.next(),
            (float[]) rest.next(),
            (float[]) rest.next(),
            (float[]) rest.next(),
            (long[]) rest.next());
    return new Examples(
        new Features(
            targets.rows(), head[0], values, starts, indexes, Float.intBitsToFloat(head[1])),
        targets);
  }
}
