-- Windows
-- plan: BellowsWindow

-- ranking
-- for: spec = PARTITION BY byte1 ORDER BY double1 DESC, string1 | PARTITION BY string1, float1 ORDER BY wide1 NULLS LAST | ORDER BY boolean1 | PARTITION BY id ORDER BY date1
SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w
FROM edges WINDOW w AS ($spec)

-- numbering
SELECT id, row_number() OVER w, ntile(1) OVER w, ntile(7) OVER w, ntile(100000) OVER w
FROM edges WINDOW w AS (PARTITION BY boolean1, id % 5 > 0 ORDER BY id DESC)

-- lead and lag
-- for: nulls = RESPECT NULLS | IGNORE NULLS
SELECT id, lead(string1) $nulls OVER w, lag(wide1, 2) $nulls OVER w, lead(int1, 0) $nulls OVER w,
  lag(double1, -3, 1.5) $nulls OVER w, lead(string1, 40, string2) $nulls OVER w,
  lag(long1, 5000, long2) $nulls OVER w, lag(nothing) $nulls OVER w
FROM edges WINDOW w AS (PARTITION BY byte1 ORDER BY id)

-- carried values
SELECT id, lag(list) OVER w, first(record, true) OVER w, folded FROM nested
WINDOW w AS (PARTITION BY k ORDER BY id)

-- frames of rows
-- for: frame = UNBOUNDED PRECEDING AND CURRENT ROW | UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING | 3 PRECEDING AND 2 FOLLOWING | 5 PRECEDING AND 2 PRECEDING | 2 FOLLOWING AND 40 FOLLOWING | 1 FOLLOWING AND UNBOUNDED FOLLOWING | UNBOUNDED PRECEDING AND 4 PRECEDING
SELECT id, count(*) OVER w, count(string1) OVER w, sum(int1) OVER w, sum(money1) OVER w,
  avg(short1) OVER w, avg(money1) OVER w, min(double1) OVER w, max(string1) OVER w, min(wide1) OVER w,
  first(long1) OVER w, last(string1, true) OVER w, nth_value(date1, 3) OVER w,
  nth_value(wide1, 2) IGNORE NULLS OVER w
FROM edges WINDOW w AS (PARTITION BY byte1 ORDER BY id ROWS BETWEEN $frame)

-- floating sums round as Spark's do in growing frames and short ones
-- for: frame = UNBOUNDED PRECEDING AND 1 FOLLOWING | 30 PRECEDING AND 30 FOLLOWING
SELECT id, sum(double1) OVER w, avg(id / 7) OVER w
FROM edges WINDOW w AS (PARTITION BY short1 % 3 ORDER BY id ROWS BETWEEN $frame)

-- a long frame forgets an infinity that has left it
SELECT id, sum(if(id % 1000 = 0, double('inf'), id / 4)) OVER (ORDER BY id ROWS 300 PRECEDING) FROM numbers

-- frames of values
-- for: frame = short1 RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW | string1, float1 RANGE BETWEEN CURRENT ROW AND CURRENT ROW | int(short1) DESC RANGE BETWEEN 3 PRECEDING AND 100 FOLLOWING | double1 NULLS LAST RANGE BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING | date1 RANGE BETWEEN 400 PRECEDING AND 1 PRECEDING | timestamp1 DESC RANGE BETWEEN INTERVAL '1' SECOND PRECEDING AND CURRENT ROW | timestamp1 RANGE BETWEEN INTERVAL '20' YEAR PRECEDING AND CURRENT ROW
SELECT id, count(*) OVER w, sum(int1) OVER w, max(string2) OVER w
FROM edges WHERE id < 5000 WINDOW w AS (PARTITION BY boolean1 ORDER BY $frame)

-- sums that may overflow
-- set: spark.sql.ansi.enabled = false
SELECT id, sum(long1) OVER w, sum(wide1) OVER w, avg(border1) OVER w
FROM edges WINDOW w AS (PARTITION BY byte1 ORDER BY id ROWS 2 PRECEDING)

-- a sum that does overflow
-- fails: ARITHMETIC_OVERFLOW
SELECT sum(long1) OVER (PARTITION BY byte1 ORDER BY id) FROM edges

-- a frame whose edge overflows
-- fails: ARITHMETIC_OVERFLOW
SELECT count(*) OVER (ORDER BY long1 RANGE 1 PRECEDING) FROM edges

-- a partition that does not fit in memory
-- set: spark.bellows.memory.maxOperatorSize = 1
-- counts: spillSize
SELECT sum(hash(*)) FROM (SELECT name, sum(v) OVER w, lag(name) OVER w FROM large WHERE id < 60000
  WINDOW w AS (PARTITION BY greatest(id, 9000) - least(id, 9000) > 0, least(id, 9000) ORDER BY id))

-- no rows
-- set: spark.sql.adaptive.enabled = false
SELECT rank() OVER (ORDER BY int1) FROM vacant

-- the first rows of each group
-- for: rank = row_number() OVER (PARTITION BY byte1 ORDER BY id) | rank() OVER (PARTITION BY string1 ORDER BY short1) | dense_rank() OVER (PARTITION BY boolean1 ORDER BY double1 DESC) | rank() OVER (ORDER BY digit1)
-- plan: BellowsWindowGroupLimit
SELECT id, place FROM (SELECT id, $rank AS place FROM edges) WHERE place <= 3

-- Left to Spark

-- a function that is not ours
-- plan: BellowsSort Window Project
SELECT id, collect_list(int1) OVER (PARTITION BY byte1 ORDER BY id ROWS 2 PRECEDING) FROM edges

-- Group limits ahead of the shuffle

-- with no sort
-- plan: BellowsWindowGroupTop BellowsWindow
-- vary: spark.bellows.memory.maxOperatorSize = 1g | 1
-- for: function = row_number() OVER (PARTITION BY v ORDER BY k DESC, id) | rank() OVER (PARTITION BY hot % 7, v % 2 ORDER BY k % 5000) | rank() OVER (PARTITION BY k ORDER BY name)
-- for: limit = 1 | 6
SELECT * FROM (SELECT id, name, $function AS place FROM large) WHERE place <= $limit
