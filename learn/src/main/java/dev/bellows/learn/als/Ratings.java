package dev.bellows.learn.als;

import java.util.List;

/**
 * The ratings of one block of users, or of items. The other side's members are their partners.
 *
 * @param ids the block's own, ascending
 * @param starts where each one's ratings start, and the last one's end
 * @param partners each rating's, as a place among {@code partnerIds}
 * @param partnerIds by their block, and ascending within it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Ratings(int[] ids, int[] starts, int[] partners, float[] values, int[] partnerIds) {
  /** From parts that hold [own id][partner's id][the rating's bits] for each rating. */
  public static Ratings of(List<int[]> parts, int partnerBlocks) {
    int count = Math.toIntExact(parts.stream().mapToLong(part -> part.length / 3).sum());
    Numbering own = new Numbering();
    Numbering others = new Numbering();
    int[] rows = new int[count];
    int[] columns = new int[count];
    float[] unsorted = new float[count];
    int next = 0;
    for (int[] part : parts) {
      for (int at = 0; at < part.length; at += 3, next++) {
        rows[next] = own.numberOf(part[at]);
        columns[next] = others.numberOf(part[at + 1]);
        unsorted[next] = Float.intBitsToFloat(part[at + 2]);
      }
    }
    int[] ids = own.renumber(rows, 1);
    Ratings ratings =
        new Ratings(
            ids,
            new int[ids.length + 1],
            new int[count],
            new float[count],
            others.renumber(columns, partnerBlocks));
    ratings.fill(rows, columns, unsorted);
    return ratings;
  }

  /** As arrays of primitives, which every serializer knows. */
  public List<Object> toArrays() {
    return List.of(ids, starts, partners, values, partnerIds);
  }

  public static Ratings ofArrays(List<Object> arrays) {
    return new Ratings(
        (int[]) arrays.get(0),
        (int[]) arrays.get(1),
        (int[]) arrays.get(2),
        (float[]) arrays.get(3),
        (int[]) arrays.get(4));
  }

  private void fill(int[] rows, int[] columns, float[] unsorted) {
    for (int row : rows) {
      starts[row + 1]++;
    }
    for (int row = 0; row < ids.length; row++) {
      starts[row + 1] += starts[row];
    }
    int[] next = starts.clone();
    for (int i = 0; i < rows.length; i++) {
      partners[next[rows[i]]] = columns[i];
      values[next[rows[i]]++] = unsorted[i];
    }
  }
}
