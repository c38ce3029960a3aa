package dev.bellows.kernel.device;

/** Exact searches by brute force. Ties go to the lesser id. */
public interface NeighborWork {
  /** Row after row. The device may keep them until it is told to forget this record. */
  @SuppressWarnings("ArrayRecordComponent")
  record Cloud(Distance distance, int width, double[] values, long[] ids) {
    public int count() {
      return ids.length;
    }
  }

  /**
   * What an edge weighs: the greatest of its ends' core costs, and its own cost times a factor.
   * Only points of different components are joined. The device may keep this too.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Graph(double[] cores, int[] components, double factor) {}

  /**
   * For each query, [cost][id] of its nearest {@code count}, in any order. There must be so many
   * points.
   */
  long[] nearest(Cloud cloud, double[] queries, int count);

  /**
   * For each of some points, whose ids are their places, [weight][cost][other end] of its edge that
   * is least in that order.
   */
  long[] lightestEdges(Cloud cloud, Graph graph, int[] points);
}
