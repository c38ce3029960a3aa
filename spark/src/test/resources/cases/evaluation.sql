-- Expressions over files
-- plan: BellowsScan BellowsProject

-- kernels over strings
-- for: table = edges | plain
SELECT id, string1 = string2, string1 < 'b', string1 LIKE '%a%b', length(string1) + int1 % 2, string1 IS NULL,
  substring(string1, 2, 3), substring(string1, byte1, 2), if(string1 > 'a', 'high', 'low'), if(boolean1, string1, NULL),
  CASE WHEN string1 = 'a' THEN 'x' WHEN string1 IS NULL THEN 'y' END, coalesce(string1, string2, 'none'),
  string1 IN ('a', 'é', NULL), substring(string2, 1, 1) IN ('a', '1'), contains(string1, string2), 'constant', NULL
FROM $table

-- rows that a kernel leaves to Spark
-- set: spark.sql.ansi.enabled = false
SELECT id, wide1 + wide2, narrow1 * narrow2, border1 / money1, -border1, int(double1), double(wide1), long1 div long2,
  double1 / double2, wide1 < border2, coalesce(wide1, wide2), if(boolean1, fraction1, NULL), abs(long1)
FROM edges

-- expressions with no kernel
SELECT id, upper(string1), hex(binary1), round(double1, 1), string(wide1), array(int1, nothing), sqrt(abs(float1)) + 1,
  transform(array(1, 2), x -> x + byte1), date_format(date1, 'MM'), named_struct('a', string1), try_add(int1, int2)
FROM edges WHERE string1 RLIKE '^[a-z0-9]' OR boolean1

-- many conditions, which change places
SELECT id, name FROM large WHERE v < 900 AND name LIKE '%1%' AND k % 7 = 1 AND amount > 5 AND hot <> 1 AND sparse % 3 = 0

-- nondeterministic expressions see the rows that Spark's see
SELECT id, rand(1), if(boolean1, rand(2), 0), monotonically_increasing_id(), spark_partition_id()
FROM edges WHERE int1 > 0 AND rand(3) < 0.5 AND byte1 < 5

-- scalar subqueries
-- vary: spark.sql.adaptive.enabled = true | false
SELECT id, v + (SELECT max(v) FROM items), (SELECT min(name) FROM items), (SELECT id FROM days WHERE id < 0),
  (SELECT sum(b.v) FROM items b WHERE b.k = a.k)
FROM facts a WHERE v > (SELECT avg(v) FROM items)

-- Errors that Spark never reaches
-- plan: BellowsScan

-- an untaken branch
SELECT if(divisor = 0, 0, 1 / divisor), CASE WHEN divisor <> 0 THEN id % divisor END, coalesce(id, 1 div divisor),
  divisor = 0 OR 2 / divisor > 0, divisor <> 0 AND 3 / divisor > 0, if(id < 0, raise_error('no'), 1)
FROM numbers

-- behind a failed condition
SELECT id FROM large WHERE v <> 0 AND 1000 div v > 500 AND id % 2 = 1 AND int(if(id % 2 = 1, '1', name)) = 1

-- past a limit
-- for: query = 1 / divisor FROM numbers | id FROM numbers WHERE 1 / divisor < 0
SELECT $query LIMIT 4999

-- past an inner limit
-- plan: BellowsLocalLimit
SELECT count(*), max(ratio) FROM (SELECT id, 1 / divisor AS ratio FROM numbers WHERE 2 / divisor < 0 LIMIT 4999)

-- a row that a broadcast join drops
SELECT /*+ BROADCAST(b) */ ratio FROM (SELECT id, 1 / divisor AS ratio FROM numbers) a JOIN items b ON a.id = b.id

-- a pair behind a failed join condition
SELECT a.id FROM facts a JOIN items b ON a.k = b.k AND a.v <> b.v AND 10 / (a.v - b.v) > 1

-- Errors that must not be lost

-- division by zero
-- fails: DIVIDE_BY_ZERO
-- for: query = 1 / divisor FROM numbers | id FROM numbers WHERE 1 / divisor > 9 | 1 / divisor FROM numbers LIMIT 5001 | count(1 / divisor) FROM numbers | id FROM numbers ORDER BY 1 / divisor | id FROM numbers WHERE 1 / divisor > 0 AND part % 2 = 1 | a.id FROM facts a JOIN items b ON a.k = b.k AND 10 / (a.v - b.v) > 1
SELECT $query

-- a row that a broadcast join drops, where Spark generates no code
-- fails: DIVIDE_BY_ZERO
-- set: spark.sql.adaptive.enabled = false
-- for: bound = 3 | 0
SELECT /*+ BROADCAST(b) */ ratio FROM (SELECT id, zip_with(array(1), array(divisor), (x, y) -> x / y) AS ratio FROM numbers) a
JOIN (SELECT id % 9 AS id FROM items WHERE id < $bound) b ON a.id = b.id

-- a condition after a null one, where Spark generates no code
-- fails: DIVIDE_BY_ZERO
SELECT id FROM numbers WHERE try_divide(1, divisor) > 0 AND zip_with(array(1), array(divisor), (x, y) -> x / y)[0] > 0

-- integer overflow
-- fails: ARITHMETIC_OVERFLOW
SELECT long1 * long2 FROM edges

-- a cast that overflows
-- fails: CAST_OVERFLOW
SELECT int(long1) FROM edges

-- a cast with no kernel
-- fails: CAST_INVALID_INPUT
SELECT id FROM edges WHERE int(string1) > 0

-- decimal overflow
-- fails: NUMERIC_VALUE_OUT_OF_RANGE
SELECT wide1 * wide2 FROM edges

-- a subquery with two rows
-- fails: SCALAR_SUBQUERY_TOO_MANY_ROWS
-- set: spark.sql.adaptive.enabled = false
SELECT id + (SELECT id FROM days) FROM numbers

-- Long values
-- plan: BellowsScan BellowsProject

-- a batch that ends early, with its other columns in step
SELECT id, repeat(name, 100), v + 1, monotonically_increasing_id() FROM facts

-- ranges of strings that differ only far in
-- plan: BellowsSort BellowsShuffleExchange
-- ordered:
SELECT repeat('a', 5000) || id AS text FROM items ORDER BY text
