// Linear models, k-means and ALS. Each sum has one owner, so its order is fixed.

// Row after row.
struct Rows {
  i64 count;
  i64 width;
  const double* values;
  const double* labels;
  const double* weights;
};

// For each slice of the rows: [factors by width][factors].
struct Sums {
  i64 factors;
  i64 width;
  i64 slices;
  double* parts;
};

// The label follows the features.
DEVICE double valueAt(const Rows& rows, i64 row, i64 feature) {
  return feature < rows.width ? rows.values[row * rows.width + feature] : rows.labels[row];
}

// Sums factor(row, i) times each feature, less its origin, and times 1. A warp reads a row together.
template <class Factor>
DEVICE void sumProducts(Rows rows, Sums sums, const double* origin, Factor factor) {
  i64 groups = (sums.factors + DENSE_FACTORS - 1) / DENSE_FACTORS, across = sums.width + 1;
  FOR_EACH(thread, sums.slices * groups * across) {
    i64 feature = thread % across, first = thread / across % groups * DENSE_FACTORS;
    i64 slice = thread / across / groups, end = rows.count * (slice + 1) / sums.slices;
    bool isOne = feature == sums.width;
    double shift = origin && !isOne ? origin[feature] : 0, own[DENSE_FACTORS] = {};
    for (i64 row = rows.count * slice / sums.slices; row < end; row++) {
      double value = isOne ? 1 : valueAt(rows, row, feature) - shift;
      for (int i = 0; i < DENSE_FACTORS; i++) {
        if (first + i < sums.factors) own[i] += value * factor(row, first + i);
      }
    }
    double* part = sums.parts + slice * sums.factors * across;
    for (int i = 0; i < DENSE_FACTORS; i++) {
      i64 at = isOne ? sums.factors * sums.width + first + i : (first + i) * sums.width + feature;
      if (first + i < sums.factors) part[at] = own[i];
    }
  }
}

extern "C" __global__ void add_slices(i64 count, i64 slices, double* parts) {
  FOR_EACH(at, count) {
    double sum = 0;
    for (i64 slice = 0; slice < slices; slice++) sum += parts[slice * count + at];
    parts[at] = sum;
  }
}

// A row's nearest is [cost][id].
extern "C" __global__ void sum_by_centre(const Rows* described, const Sums* sums, const i64* nearest) {
  Rows rows = *described;
  sumProducts(rows, *sums, nullptr,
              [&](i64 row, i64 centre) { return nearest[2 * row + 1] == centre ? rows.weights[row] : 0; });
}

extern "C" __global__ void sum_by_slope(const Rows* described, const Sums* sums, const double* slopes) {
  Rows rows = *described;
  sumProducts(rows, *sums, nullptr, [&](i64 row, i64 set) { return slopes[set * rows.count + row]; });
}

extern "C" __global__ void sum_offsets(const Rows* described, const Sums* sums, const double* origin) {
  Rows rows = *described;
  sumProducts(rows, *sums, origin, [&](i64 row, i64) { return rows.weights[row]; });
}

extern "C" __global__ void sum_scatter(const Rows* described, const Sums* sums, const double* means) {
  Rows rows = *described;
  sumProducts(rows, *sums, means, [&](i64 row, i64 feature) {
    return rows.weights[row] * (valueAt(rows, row, feature) - means[feature]);
  });
}

// Each replaces a row's margins, which are `step` apart, with the loss's slopes, and gives the loss.
DEVICE double toSlopeOfTwo(double* margin, double label, double weight) {
  double sign = 1 - 2 * label, against = sign * *margin, odds = exp(-fabs(against));
  *margin = weight * sign * (against > 0 ? 1 : odds) / (1 + odds);
  return weight * ((against > 0 ? against : 0) + log1p(odds));
}

DEVICE double toSlopes(double* margins, i64 step, i64 sets, i64 label, double weight) {
  double greatest = margins[0], sum = 0;
  for (i64 set = 1; set < sets; set++) {
    if (margins[set * step] > greatest) greatest = margins[set * step];
  }
  double shortfall = greatest - margins[label * step];
  for (i64 set = 0; set < sets; set++) sum += margins[set * step] = exp(margins[set * step] - greatest);
  for (i64 set = 0; set < sets; set++) margins[set * step] *= weight / sum;
  margins[label * step] -= weight;
  return weight * (shortfall + log(sum));
}

// Writes each set's slopes in turn, and then the losses.
extern "C" __global__ void find_slopes(const Rows* described, i64 sets, const double* coefficients,
                                       const double* intercepts, double* slopes) {
  Rows rows = *described;
  FOR_EACH(row, rows.count) {
    for (i64 set = 0; set < sets; set++) {
      double margin = 0;
      for (i64 feature = 0; feature < rows.width; feature++) {
        margin += rows.values[row * rows.width + feature] * coefficients[set * rows.width + feature];
      }
      slopes[set * rows.count + row] = margin + intercepts[set];
    }
    slopes[sets * rows.count + row] =
        sets == 1 ? toSlopeOfTwo(slopes + row, rows.labels[row], rows.weights[row])
                  : toSlopes(slopes + row, rows.count, sets, (i64)rows.labels[row], rows.weights[row]);
  }
}

// The starts count from that of the first member. With no squares, feedback is explicit.
struct HalfStep {
  i64 members;
  const i32* starts;
  const i32* partners;
  const float* ratings;
  i64 rank;
  const float* factors;
  const double* squares;
  double penalty;
  double alpha;
};

// A member's lower triangle, with its right-hand side as a last row. Members lie side by side.
#define EQUATION(row, column) equations[((row) * rank + (column)) * members + member]

extern "C" __global__ void sum_equations(const HalfStep* described, double* equations) {
  HalfStep step = *described;
  i64 rank = step.rank, members = step.members;
  FOR_EACH(thread, members * (rank + 1) * rank) {
    i64 column = thread % rank, row = thread / rank % (rank + 1), member = thread / rank / (rank + 1);
    if (column > row) continue;
    double sum = step.squares && row < rank ? step.squares[row * rank + column] : 0;
    i32 counted = 0, end = step.starts[member + 1] - step.starts[0];
    for (i32 at = step.starts[member] - step.starts[0]; at < end; at++) {
      const float* factor = step.factors + step.partners[at] * rank;
      double rating = step.ratings[at], confidence = step.squares ? step.alpha * fabs(rating) : 1;
      double target = !step.squares ? rating : rating > 0 ? 1 + confidence : 0;
      sum += factor[column] * (row < rank ? confidence * factor[row] : target);
      counted += !step.squares || rating > 0;
    }
    EQUATION(row, column) = sum + (row == column ? step.penalty * counted : 0);
  }
}

// Factoring the last row along with the others is the forward substitution.
extern "C" __global__ void solve_equations(i64 members, i64 rank, double* equations, float* factors,
                                           u64* unfinished) {
  FOR_EACH(member, members) {
    for (i64 row = 0; row <= rank; row++) {
      for (i64 column = 0; column <= row && column < rank; column++) {
        double rest = EQUATION(row, column);
        for (i64 i = 0; i < column; i++) rest -= EQUATION(row, i) * EQUATION(column, i);
        if (column == row && !(rest > 0)) *unfinished = 1;
        EQUATION(row, column) = column == row ? sqrt(rest) : rest / EQUATION(column, column);
      }
    }
    for (i64 row = rank - 1; row >= 0; row--) {
      double rest = EQUATION(rank, row);
      for (i64 i = row + 1; i < rank; i++) rest -= EQUATION(i, row) * EQUATION(rank, i);
      factors[member * rank + row] = EQUATION(rank, row) = rest / EQUATION(row, row);
    }
  }
}
