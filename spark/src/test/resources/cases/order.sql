-- Sorts
-- ordered:
-- plan: BellowsSort BellowsShuffleExchange
-- set: spark.sql.adaptive.coalescePartitions.enabled = false

-- every key type
-- for: keys = boolean1 DESC, byte1 NULLS LAST | long1 DESC NULLS FIRST | float1 | double1 DESC | wide1 | border1 DESC, nothing | string1 DESC, date1 | binary1 NULLS LAST, timestamp1 | length(string1), -double1
SELECT id, string1, wide2, double1 FROM edges ORDER BY $keys, id

-- no rows
-- set: spark.sql.adaptive.enabled = false
SELECT id FROM vacant ORDER BY string1

-- spilled in many runs
-- set: spark.bellows.memory.maxOperatorSize = 1
-- set: spark.sql.shuffle.partitions = 1
-- counts: spillSize
SELECT id, amount FROM large WHERE id % 3 = 0 ORDER BY k DESC, name

-- over 200 ranges
-- set: spark.sql.shuffle.partitions = 210
-- set: spark.sql.adaptive.coalescePartitions.enabled = true
SELECT id FROM edges ORDER BY string1, id

-- an offset alone
-- plan: BellowsGlobalLimit
SELECT id + 1 FROM (SELECT id FROM edges ORDER BY int1, id OFFSET 4100) WHERE id % 2 = 0

-- Top-N
-- ordered:
-- plan: BellowsTopN

-- limits and offsets
-- for: range = LIMIT 1 | LIMIT 10 OFFSET 5 | LIMIT 5000 OFFSET 4097 | LIMIT 20000
SELECT id, upper(string1), wide1 FROM edges ORDER BY double1 DESC, string1, id $range

-- many batches after the cutoff
SELECT name FROM large ORDER BY v DESC, k NULLS LAST, id LIMIT 3000

-- top of no rows
SELECT id FROM vacant ORDER BY string1 LIMIT 3

-- top of no files
SELECT id FROM sales WHERE region = 'nowhere' ORDER BY v LIMIT 3

-- Shuffles
-- plan: BellowsShuffleExchange

-- rows go to Spark's partitions
-- for: partitioning = 7, boolean1, byte1, short1, int1, long1, float1, double1, nothing | 8, money1, narrow1, border1, wide1, fraction1 | 211, string1, binary1, date1, timestamp1
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION($partitioning) */ * FROM edges)

-- every type crosses
-- for: hint = REPARTITION(5) | REPARTITION(1) | REPARTITION_BY_RANGE(4, wide1) | REBALANCE
SELECT /*+ $hint */ * FROM edges

-- round robin is even
SELECT count(*) BETWEEN 1798 AND 1802 FROM (SELECT spark_partition_id() AS part FROM (SELECT /*+ REPARTITION(5) */ id FROM edges)) GROUP BY part

-- rows with no columns
SELECT count(*) FROM (SELECT /*+ REPARTITION(4) */ 1 FROM edges)

-- a limit after an exchange needs its true row count
-- plan: BellowsGlobalLimit
SELECT count(*) FROM (SELECT DISTINCT k FROM facts LIMIT 100 OFFSET 7)

-- a union of ours and Spark's
-- plan: BellowsUnion BellowsLocalTableScan Project
-- vary: spark.sql.adaptive.enabled = true | false
SELECT k, count(*) FROM (SELECT k FROM facts UNION ALL VALUES 1, 2 UNION ALL SELECT 3 UNION ALL SELECT id FROM vacant) GROUP BY k

-- a union that keeps its children's partitioning
-- plan: BellowsUnion
-- vary: spark.sql.adaptive.enabled = true | false
SELECT k, sum(v) FROM (SELECT /*+ REPARTITION(3, k) */ k, v FROM facts UNION ALL SELECT /*+ REPARTITION(3, k) */ k, v FROM items) GROUP BY k

-- Keys that may fail

-- a key that fails only where no tie needs it
-- plan: BellowsTopN
-- ordered:
SELECT id FROM numbers ORDER BY id DESC, 1 div divisor LIMIT 5

-- the same in a sort of each partition
-- plan: BellowsScan Sort
-- ordered:
SELECT id, divisor FROM numbers SORT BY id DESC, 1 div divisor

-- a first key that fails
-- fails: DIVIDE_BY_ZERO
SELECT id FROM numbers ORDER BY 1 div divisor LIMIT 5
