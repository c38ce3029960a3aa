// Exact searches. A thread takes one query and one slice of the points, and keeps only its best.

// In the order of Distance.java.
enum Distance : i64 { EUCLIDEAN, SQEUCLIDEAN, COSINE, MANHATTAN, INNER_PRODUCT };

// The queries lie feature by feature, so that a warp reads them together.
struct Search {
  Distance distance;
  i64 width;
  i64 count;
  const double* points;
  const i64* ids;
  i64 rows;
  i64 slices;
  const double* queries;
};

struct Neighbor {
  double cost;
  i64 id;
};

struct Edge {
  double weight;
  Neighbor end;
};

// A thread keeps so many sums in registers.
const int TOGETHER = 8;

DEVICE Neighbor nobody() { return {__longlong_as_double(0x7ff0000000000000ll), 0x7fffffffffffffffll}; }

DEVICE bool isBefore(Neighbor one, Neighbor other) {
  return one.cost < other.cost || (one.cost == other.cost && one.id < other.id);
}

DEVICE bool isBefore(Edge one, Edge other) {
  return one.weight < other.weight || (one.weight == other.weight && isBefore(one.end, other.end));
}

extern "C" __global__ void gather_queries(i64 rows, i64 width, const double* values, const i32* places,
                                          double* queries) {
  FOR_EACH(at, rows * width) {
    i64 row = at % rows;
    queries[at] = values[(places ? places[row] : row) * width + at / rows];
  }
}

// Calls visit(point, cost) for each point of the thread's slice.
template <class Visit>
DEVICE void scan(const Search& search, i64 thread, Visit visit) {
  i64 row = thread % search.rows, slice = thread / search.rows;
  i64 end = search.count * (slice + 1) / search.slices;
  for (i64 first = search.count * slice / search.slices; first < end; first += TOGETHER) {
    double sums[TOGETHER] = {};
    for (i64 feature = 0; feature < search.width; feature++) {
      double own = search.queries[feature * search.rows + row];
      for (int i = 0; i < TOGETHER; i++) {
        double other = search.points[Math_min_JJ(first + i, end - 1) * search.width + feature];
        sums[i] += search.distance < MANHATTAN    ? (own - other) * (own - other)
                   : search.distance == MANHATTAN ? fabs(own - other)
                                                  : -(own * other);
      }
    }
    for (int i = 0; i < TOGETHER; i++) {
      if (first + i < end) visit(first + i, sums[i]);
    }
  }
}

// Takes the place of the top of a heap, which is its farthest.
DEVICE void replaceFarthest(Neighbor* heap, i64 count, Neighbor added) {
  i64 at = 0;
  for (i64 child = 1; child < count; child = 2 * at + 1) {
    if (child + 1 < count && isBefore(heap[child], heap[child + 1])) child++;
    if (!isBefore(added, heap[child])) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = added;
}

extern "C" __global__ void find_nearest(const Search* described, i64 count, Neighbor* found) {
  Search search = *described;
  FOR_EACH(thread, search.rows * search.slices) {
    Neighbor* heap = found + thread * count;
    for (i64 i = 0; i < count; i++) heap[i] = nobody();
    Neighbor farthest = nobody();
    scan(search, thread, [&](i64 point, double cost) {
      if (cost <= farthest.cost && isBefore(Neighbor{cost, search.ids[point]}, farthest)) {
        replaceFarthest(heap, count, {cost, search.ids[point]});
        farthest = heap[0];
      }
    });
  }
}

extern "C" __global__ void merge_nearest(i64 rows, i64 slices, i64 count, Neighbor* found) {
  FOR_EACH(row, rows) {
    Neighbor* heap = found + row * count;
    for (i64 at = count; at < slices * count; at++) {
      Neighbor other = found[(at / count * rows + row) * count + at % count];
      if (isBefore(other, heap[0])) replaceFarthest(heap, count, other);
    }
  }
}

extern "C" __global__ void find_edges(const Search* described, const i32* places, const double* cores,
                                      const i32* components, i64 factor, Edge* found) {
  Search search = *described;
  FOR_EACH(thread, search.rows * search.slices) {
    i32 own = places[thread % search.rows];
    Edge best = {nobody().cost, nobody()};
    scan(search, thread, [&](i64 point, double cost) {
      double weight = cost * __longlong_as_double(factor);
      if (weight > best.weight || components[point] == components[own]) return;
      weight = weight > cores[own] ? weight : cores[own];
      Edge edge = {weight > cores[point] ? weight : cores[point], {cost, point}};
      if (isBefore(edge, best)) best = edge;
    });
    found[thread] = best;
  }
}

extern "C" __global__ void merge_edges(i64 rows, i64 slices, Edge* found) {
  FOR_EACH(row, rows) {
    for (i64 slice = 1; slice < slices; slice++) {
      if (isBefore(found[slice * rows + row], found[row])) found[row] = found[slice * rows + row];
    }
  }
}
