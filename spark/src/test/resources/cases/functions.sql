-- Aggregate functions whose state is Spark's
-- plan: BellowsHashAggregate
-- set: spark.sql.files.minPartitionNum = 1

-- moments, to the last bit
-- for: keys = byte1 | 'all'
SELECT stddev(double1), var_pop(int1), stddev_pop(money1), skewness(short1), kurtosis(id / 7),
  variance(long1) FILTER (WHERE boolean1), stddev(nothing), corr(int1, int2), covar_pop(short1, id), count(*)
FROM edges GROUP BY $keys

-- moments with no keys
-- for: table = edges | vacant
SELECT stddev(int1), kurtosis(short1), sum(id) FROM $table

-- declarative functions
SELECT byte1, first(byte1), last(byte1 + 0.5, true), max_by(string2, id), min_by(date1, -id),
  bit_xor(long1), try_sum(int1), any_value(byte1 + 0.0D), max(string1)
FROM edges GROUP BY 1

-- imperative functions
SELECT boolean1, collect_list(string1), sort_array(collect_set(wide1)), percentile(short1, 0.3),
  percentile_approx(id, array(0.1, 0.9), 50), approx_count_distinct(long1), mode(digit1, true),
  collect_list(id) FILTER (WHERE id % 100 = 0), listagg(string(id)) WITHIN GROUP (ORDER BY id DESC), sum(id)
FROM edges GROUP BY 1

-- one row of each group
-- vary: spark.bellows.memory.maxOperatorSize = 1g | 1
SELECT count(*), sum(hash(*)) FROM (SELECT k, max_by(name, id), min_by(amount, struct(v, name)) FILTER (WHERE v > 9), max(array(v, id)) FROM large GROUP BY k)

-- first and last, in the order of one file
SELECT v, first(name), last(k), first(k, true), last(nullif(k % 2, 0), true), first(id) FILTER (WHERE k > 2900) FROM items GROUP BY v

-- percentiles and sketches
-- vary: spark.bellows.memory.maxOperatorSize = 1g | 1
-- for: keys = v | k
SELECT count(*), sum(hash(*)) FROM (SELECT percentile(hot, array(0, 0.31, 1)), median(id / 7), percentile(int(k), 0.5) FILTER (WHERE v < 9),
  approx_count_distinct(name, 0.2), sort_array(collect_set(v % 5)) FROM large WHERE id < 60000 GROUP BY $keys)

-- sketches of each type
SELECT approx_count_distinct(double1), approx_count_distinct(float1), approx_count_distinct(string1, 0.01), approx_count_distinct(wide1),
  approx_count_distinct(byte1), percentile(double1, array(0.1, 0.9, 1)), collect_set(byte1) FROM edges

-- imperative functions with no keys
-- for: table = edges | vacant
SELECT size(collect_set(int1)), median(short1), count(*) FROM $table

-- values that are only carried
SELECT k, max(list), first(record), collect_list(lookup), sum(months), min(folded) FROM nested GROUP BY k

-- beside distinct values
-- for: also = count(*) | count(DISTINCT string1)
SELECT boolean1, count(DISTINCT byte1), sort_array(collect_list(DISTINCT byte1)), approx_count_distinct(id), $also
FROM edges GROUP BY 1

-- in the order that the user sorted
SELECT k, first(name) FROM (SELECT /*+ COALESCE(1) */ k % 9 AS k, name, id FROM facts SORT BY k, id DESC) GROUP BY k

-- spilled
-- set: spark.bellows.memory.maxOperatorSize = 1
-- counts: spillSize
SELECT count(*), sum(hash(*)) FROM (SELECT k, sort_array(collect_list(name)), last(k), stddev_pop(v % 1), max_by(v, id), sum(v)
  FROM large WHERE id < 100000 GROUP BY k)

-- Nested loops
-- plan: BellowsBroadcastNestedLoopJoin

-- each kind of join
-- for: kind = JOIN | LEFT JOIN | LEFT SEMI JOIN | LEFT ANTI JOIN
-- for: rows = 6 | 0
-- set: spark.sql.adaptive.enabled = false
SELECT * FROM facts $kind (SELECT id AS bound FROM days WHERE id + 1 <= $rows) ON k < bound * 300 AND v > bound

-- a cross join that multiplies rows
SELECT count(*), sum(hash(*)) FROM (SELECT name FROM items WHERE id < 300) CROSS JOIN (SELECT id FROM numbers)

-- existence
SELECT id FROM facts WHERE v = 0 OR EXISTS (SELECT 1 FROM days WHERE days.id * 100 > k)

-- a semi join stops at a row's first match
SELECT id FROM numbers LEFT SEMI JOIN (SELECT /*+ COALESCE(1) */ id AS bound FROM days) ON part + 1 >= 1 / (5 - bound)

-- Grouping sets
-- plan: BellowsExpand BellowsHashAggregate

-- reduced before they are repeated
-- for: sets = ROLLUP(byte1, string1, double1) | CUBE(boolean1, wide1) | GROUPING SETS ((), (byte1 % 3), (), (date1, byte1 % 3))
SELECT grouping_id(), count(*), count(int1), sum(narrow1), avg(money1), min(string2), sum(byte1) FILTER (WHERE boolean2) FROM edges GROUP BY $sets
