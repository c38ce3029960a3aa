-- Both halves are ours
-- plan: BellowsHashAggregate

-- every key type
-- for: keys = boolean1, byte1 | long1 | float1 | double1, nothing | border1 | wide1, short1 | string1 | string1, boolean2, digit1 | binary1, date1, timestamp1
SELECT $keys, count(*), sum(id), max(string2) FROM edges GROUP BY $keys

-- plain and dictionary strings meet
SELECT string1, count(*) FROM (SELECT string1 FROM edges UNION ALL SELECT string1 FROM plain) GROUP BY 1

-- every value type
-- set: spark.sql.ansi.enabled = false
-- for: rows = edges | edges GROUP BY byte2 | edges GROUP BY id | vacant
SELECT count(nothing), count(int1, string1), sum(nothing), avg(nothing), max(nothing), sum(byte1), sum(int1),
  sum(long1), avg(short1), sum(digit1), sum(money1), sum(narrow1), sum(border1), avg(money1), avg(narrow1),
  avg(border1), sum(float(byte1)), sum(short1 / 4), min(boolean1), max(long1), min(long1), min(float1),
  max(double1), min(wide1), max(wide1), max(border1), min(string1), max(binary1), min(date1), max(timestamp1),
  count_if(boolean1), bool_and(boolean2)
FROM $rows

-- zeros, infinities and NaN in sums
SELECT string(double1), sum(double1), avg(double1), min(double1), sum(float(double1)) FROM edges
WHERE double1 IN (0, double('NaN'), double('inf'), double('-inf')) GROUP BY 1

-- one distinct column
-- for: rows = edges GROUP BY byte2 | edges
SELECT count(DISTINCT double1), sum(money1), avg(int1), max(string1) FROM $rows

-- several distinct columns
-- plan: BellowsExpand
SELECT count(DISTINCT string1), sum(DISTINCT money1), avg(DISTINCT int1) FROM edges GROUP BY byte2

-- filter clauses
SELECT byte2, count(*) FILTER (WHERE boolean1), sum(int1) FILTER (WHERE boolean2), sum(int1),
  avg(narrow1) FILTER (WHERE int1 > 0), sum(100 div byte1) FILTER (WHERE byte1 <> 0), min(string1) FILTER (WHERE id < 0)
FROM edges GROUP BY byte2

-- rollup
-- plan: BellowsExpand
SELECT boolean1, string1, grouping_id(), sum(money1) FROM edges GROUP BY ROLLUP (boolean1, string1)

-- computed keys and results
-- vary: spark.sql.adaptive.enabled = true | false
SELECT substring(string1, 1, 1), year(date1) % 3 + 1, sum(int1) / count(*), upper(max(string2)), (SELECT max(id) FROM days)
FROM edges GROUP BY 1, year(date1) % 3 HAVING count(*) > 2

-- decimal sums overflow to null
-- set: spark.sql.ansi.enabled = false
-- for: rows = wide1 > 0 GROUP BY short2 | wide1 > 0
SELECT sum(wide1), sum(if(fraction1 > 0, fraction1, NULL)), try_sum(wide1) FROM edges WHERE $rows

-- averages of wide decimals
-- set: spark.sql.ansi.enabled = false
SELECT avg(wide1), avg(if(fraction1 > 0, fraction1, NULL)), try_avg(wide1) FROM edges WHERE wide1 > 0 GROUP BY short2

-- an overflow is an error
-- fails: ARITHMETIC_OVERFLOW
-- for: rows = long1 > 0 GROUP BY boolean1 | long1 > 0
SELECT sum(long1) FROM edges WHERE $rows

-- a decimal overflow is an error
-- fails: ARITHMETIC_OVERFLOW
-- for: total = sum(wide1) | avg(wide1)
SELECT $total FROM edges WHERE wide1 > 0 GROUP BY boolean1

-- the partial half stops reducing
SELECT count(*), sum(hash(*)) FROM (
  SELECT sparse, count(k), sum(amount), avg(v), min(name), sum(k) FROM large GROUP BY sparse)

-- spilled
-- set: spark.bellows.memory.maxOperatorSize = 1
-- counts: spillSize
-- for: keys = k | string(k), v % 2
SELECT count(*), sum(hash(*)) FROM (
  SELECT $keys, count(*), sum(amount), avg(amount), avg(v), min(name), max(k), sum(k) FROM large WHERE id < 90000 GROUP BY $keys)

-- buckets need no shuffle
-- shows: Bucketed: true
SELECT k, count(DISTINCT v), max(name) FROM buckets GROUP BY k

-- a parent relies on the order of a sort aggregate
-- plan: BellowsSort BellowsWindow
SELECT k, max(name), count(*) OVER (PARTITION BY k) FROM facts GROUP BY k

-- set operations
(SELECT float1, string1 FROM edges INTERSECT SELECT float2, string2 FROM plain) EXCEPT SELECT float1, string2 FROM edges WHERE id < 900

-- Spark's aggregates over our exchanges
-- plan: BellowsShuffleExchange

-- keys that we lack
-- plan: ObjectHashAggregate BellowsShuffleExchange
SELECT map(0, byte2), sort_array(collect_list(string1)), sum(narrow1) FROM (SELECT /*+ REPARTITION(2) */ * FROM edges) GROUP BY 1

-- only the first halves are ours
-- plan: BellowsHashAggregate HashAggregate
SELECT bit_xor(DISTINCT int1), sum(narrow1), avg(money1), avg(int2), count(long1), max(wide1) FROM edges

-- sums that we leave
-- plan: HashAggregate
SELECT try_sum(abs(long1 div 2)), sum(months) FROM edges JOIN nested USING (id)

-- Functions whose every detail shows

-- the order of a set
-- plan: BellowsHashAggregate
-- for: member = string1 | long1 | byte1 | boolean1 | date1 | timestamp1 | money1
SELECT floor(sqrt(id) * 2), collect_set($member) FROM edges GROUP BY 1

-- and so do sets that are merged from several smaller ones
-- plan: BellowsHashAggregate
SELECT floor(sqrt(id)), collect_set(id * 37), collect_set('n' || id), count(DISTINCT id % 7) FROM edges GROUP BY 1

-- approximate percentiles
-- plan: BellowsHashAggregate
SELECT hot % 2, percentile_approx(k, array(0, 0.1, 0.5, 0.999)), percentile_approx(amount, 0.3, 50), percentile_approx(v / 7, 0.9) FILTER (WHERE v > 3) FROM large GROUP BY 1

-- keys whose ranges grow, until they outgrow a word
-- plan: BellowsHashAggregate
-- for: keys = int(id div 5000), nullif(-id div 7, -30000) | v % 3, shiftleft(id div 9000, int(id div 5000)), if(id > 200000, NULL, 1) | string(v % 9), k div 100, name < 'key number 2'
SELECT $keys, count(*) FROM large GROUP BY ALL

-- a decimal sum that overflows on its way, in each kind of Spark's buffers
-- set: spark.sql.ansi.enabled = false
-- plan: BellowsHashAggregate
-- for: other = count(*) | min(string(id)) | collect_list(id)
SELECT part, sum(cast(if(id < 200, 9e37, -9e37) AS decimal(38, 0))), $other FROM numbers WHERE id < 300 GROUP BY 1

-- and with no keys, where Spark generates no code
-- set: spark.sql.ansi.enabled = false
-- plan: BellowsScan HashAggregate
SELECT sum(cast(if(id < 200, 9e37, -9e37) AS decimal(38, 0))), sum(zip_with(array(id), array(0), (x, y) -> x + y)[0])
FROM numbers WHERE id BETWEEN 198 AND 201
