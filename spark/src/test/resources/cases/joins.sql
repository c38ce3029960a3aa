-- Shuffled joins
-- set: spark.sql.autoBroadcastJoinThreshold = -1
-- plan: BellowsShuffledHashJoin BellowsShuffleExchange

-- either side is smaller
-- for: sides = facts a $kind JOIN items b ON | items a $kind JOIN facts b ON a.v < b.v AND
-- for: kind = INNER | LEFT | RIGHT | FULL | LEFT SEMI | LEFT ANTI
SELECT * FROM $sides a.k = b.k

-- existence
-- for: sides = facts a WHERE v = 1 OR EXISTS (SELECT 1 FROM items | items a WHERE v = 1 OR EXISTS (SELECT 1 FROM facts
SELECT * FROM $sides b WHERE a.k = b.k AND a.v > b.v)

-- every key type
-- for: key = a.boolean1 = b.boolean2 AND a.byte1 = b.byte2 | a.long1 = b.long2 | a.float1 = b.float2 | a.double1 <=> b.double2 | a.wide1 = b.wide2 | a.narrow1 = b.money2 | a.string1 = b.string2 | a.binary1 = b.binary2 AND a.date1 = b.date2
SELECT a.id, a.wide1, a.string1, b.id, b.float1, b.binary1
FROM edges a FULL JOIN (SELECT * FROM plain WHERE id < 60) b ON $key

-- an empty side
-- set: spark.sql.adaptive.enabled = false
-- for: sides = vacant a FULL JOIN facts b | facts a LEFT ANTI JOIN vacant b
SELECT a.id FROM $sides ON a.id = b.id

-- many unique keys of several columns keep their own rows
-- set: spark.sql.shuffle.partitions = 1
SELECT count(*), sum(abs(a.id - b.id)) FROM large a JOIN large b ON a.name = b.name AND a.v = b.v

-- a parent relies on the order of the streamed side
-- plan: BellowsSort BellowsWindow
SELECT a.id, b.id, count(*) OVER (PARTITION BY a.k ORDER BY a.v)
FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY v) AS place FROM facts) a
JOIN items b ON a.k = b.k AND a.place <> b.v

-- a bucketed side
-- vary: spark.sql.adaptive.enabled = true | false
-- shows: Bucketed: true
SELECT * FROM buckets a JOIN items b ON a.k = b.k

-- skew
-- set: spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes = 1k
-- set: spark.sql.adaptive.skewJoin.skewedPartitionFactor = 1
-- set: spark.sql.adaptive.advisoryPartitionSizeInBytes = 1k
-- set: spark.sql.adaptive.forceOptimizeSkewedJoin = true
-- set: spark.sql.files.maxPartitionBytes = 4m
-- shows: skewed
-- for: kind = INNER | LEFT
SELECT count(*), sum(hash(a.id, b.id)) FROM large a $kind JOIN items b ON a.hot = b.id

-- Joins that spill
-- set: spark.sql.autoBroadcastJoinThreshold = -1
-- set: spark.bellows.memory.maxOperatorSize = 1
-- plan: BellowsShuffledHashJoin
-- counts: spillSize

-- spilled, with null keys
-- for: kind = INNER | FULL | LEFT SEMI | LEFT ANTI
SELECT count(*), sum(hash(*)) FROM (SELECT k, name, amount FROM large WHERE id < 90000) a
$kind JOIN (SELECT k AS other, name AS label FROM large WHERE id > 220000) b ON k = other

-- a key that is hot on both sides
-- for: sizes = 9000) a FULL | 8400) a LEFT ANTI | 9000) a LEFT SEMI
SELECT count(*), sum(hash(*)) FROM
  (SELECT hot, id, repeat(name, 5) AS text FROM large WHERE id < $sizes JOIN
  (SELECT hot AS other, id AS number, repeat(name, 5) AS label FROM large WHERE id < 8600) b
ON hot = other AND id + number BETWEEN 9000 AND 9004 AND length(text) <= length(label)

-- Broadcast joins
-- plan: BellowsBroadcastHashJoin BellowsBroadcastExchange

-- broadcast right
-- for: kind = INNER | LEFT | LEFT SEMI | LEFT ANTI
-- for: condition = a.k = b.id | a.name = b.name AND a.v < b.v
SELECT /*+ BROADCAST(b) */ * FROM facts a $kind JOIN items b ON $condition

-- broadcast left
-- vary: spark.sql.adaptive.enabled = true | false
-- for: kind = INNER | RIGHT
SELECT /*+ BROADCAST(a) */ * FROM items a $kind JOIN facts b ON a.k = b.k AND a.v <> b.v

-- broadcast existence
SELECT id, k IN (SELECT k FROM items WHERE k > 5), EXISTS (SELECT 1 FROM items b WHERE a.k = b.k AND a.v > b.v) FROM facts a

-- one row has more partners than a batch
SELECT /*+ BROADCAST(b) */ a.id, b.id FROM days a LEFT JOIN facts b ON a.id = b.v div 45 AND b.id % 3 > a.id

-- not in
-- set: spark.sql.adaptive.enabled = false
-- for: members = k FROM items | k FROM items WHERE k > 0 | k FROM items WHERE v < 0
SELECT * FROM facts WHERE k NOT IN (SELECT $members)

-- not in, on strings, adaptively
SELECT * FROM facts WHERE name NOT IN (SELECT name FROM items)

-- a shuffled join turns into a broadcast
-- set: spark.sql.autoBroadcastJoinThreshold = -1
-- set: spark.sql.adaptive.autoBroadcastJoinThreshold = 10m
-- plan: AQEShuffleRead
SELECT * FROM facts a JOIN items b ON a.k = b.k

-- partition pruning
-- vary: spark.bellows.joinFilters.minScanSize = 0 | 1g
-- plan: SubqueryBroadcast
-- for: sides = sales s JOIN days d | days d JOIN sales s
SELECT /*+ BROADCAST(d) */ * FROM $sides ON s.day = d.day WHERE d.id = 2

-- partition pruning without adaptive execution
-- set: spark.sql.adaptive.enabled = false
-- vary: spark.bellows.joinFilters.minScanSize = 0 | 1g
-- plan: SubqueryBroadcast BroadcastExchange
-- for: sides = sales s JOIN days d | days d JOIN sales s
SELECT /*+ BROADCAST(d) */ * FROM $sides ON s.day = d.day WHERE d.id = 2

-- Spark's joins over our exchanges
-- vary: spark.sql.adaptive.enabled = true | false

-- a nested loop that keeps its broadcast side's rows
-- plan: BellowsBroadcastNestedLoopJoin
-- for: join = FULL | LEFT | LEFT SEMI | LEFT ANTI
-- for: test = a.v + 2 < b.id | a.id BETWEEN b.id * 900 AND b.id * 900 + 5 | a.v < 0
SELECT /*+ BROADCAST(b) */ * FROM days b $join JOIN items a ON $test

-- a cartesian product
-- plan: BellowsCartesianProduct
SELECT /*+ SHUFFLE_REPLICATE_NL(b) */ a.id, b.* FROM items a JOIN days b ON a.v < b.id

-- our broadcast, for Spark's join
-- plan: BroadcastHashJoin BellowsBroadcastExchange Generate Filter
SELECT /*+ BROADCAST(b) */ * FROM (SELECT stack(2, v, k + int(rand(1))) AS id FROM facts) a JOIN items b ON a.id = b.k

-- one broadcast for a join that reads all its columns, and for one that does not
-- plan: BellowsBroadcastHashJoin ReusedExchange
SELECT /*+ BROADCAST(b, c) */ a.id, b.v, c.v, c.k FROM facts a JOIN items b ON a.k = b.k JOIN items c ON a.id = c.k

-- Large broadcasts
-- set: spark.bellows.memory.maxOperatorSize = 1

-- a table too large to share
-- plan: BellowsBroadcastHashJoin
-- counts: spillSize
-- for: join = JOIN | LEFT JOIN | LEFT ANTI JOIN
SELECT /*+ BROADCAST(b) */ count(*), sum(a.id) FROM large a $join large b ON a.k = b.id AND a.name < b.name

-- Ranges
-- plan: BellowsScan
-- vary: spark.sql.autoBroadcastJoinThreshold = -1 | 10m

-- a point in an interval, or two intervals
-- for: kind = JOIN | LEFT JOIN | FULL JOIN
-- for: range = a.k BETWEEN b.k AND b.k + b.v | b.k > a.k - 9 AND b.k < a.id | a.id <= b.k AND a.v <> 3 AND b.id < a.k
SELECT count(*), sum(hash(a.id, b.id)) FROM facts a $kind items b ON a.v = b.v AND $range

-- with no key
SELECT count(*), sum(hash(a.id, b.id)) FROM facts a JOIN items b ON a.k >= b.k AND a.k < b.k + b.v

-- a bound that overflows
-- fails: ARITHMETIC_OVERFLOW
SELECT count(*) FROM facts a JOIN items b ON a.v = b.v AND a.id > b.id * 4000000000000000 AND a.id < b.id - 9000

-- A broadcast table that settles its join

-- no key is computed
-- set: spark.sql.adaptive.enabled = false
-- plan: BellowsBroadcastHashJoin
-- for: test = NOT IN (SELECT long1 FROM edges) | NOT IN (SELECT long1 FROM vacant)
SELECT id FROM numbers WHERE 5 div divisor $test
