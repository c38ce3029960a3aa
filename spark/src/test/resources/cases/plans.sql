-- Types that are only carried
-- set: spark.sql.autoBroadcastJoinThreshold = -1

-- through a shuffle, a join and a sort
-- plan: BellowsShuffledHashJoin BellowsSort
-- counts: sparkReadFiles
-- ordered:
SELECT * FROM (SELECT *, if(k > 0, make_interval(k, 1, 0, k), NULL) AS period, NULL AS void FROM nested SORT BY k) a
FULL JOIN items b ON a.id = b.id ORDER BY a.id, b.id

-- through a broadcast
-- plan: BellowsBroadcastHashJoin
SELECT /*+ BROADCAST(b) */ *, coalesce(list, array(v)), record.amount > 1 FROM items a LEFT JOIN nested b ON a.id = b.id

-- intervals and local times as keys
-- plan: BellowsHashAggregate
SELECT months, wall, max(span), count(list) FROM nested GROUP BY ALL

-- collated strings compare by their collation
-- plan: BellowsFilter
SELECT id, folded < '3B', folded IN ('1A', '2a'), folded LIKE '%A', startswith(folded, '2A') FROM nested WHERE folded <> '4A'

-- collated keys stay Spark's
-- plan: BellowsScan SortAggregate Sort BellowsShuffleExchange
SELECT count(*) FROM nested GROUP BY folded

-- nested keys
-- plan: BellowsShuffledHashJoin
SELECT a.id, b.id FROM nested a JOIN nested b ON a.list = b.list AND a.id < b.id

-- Scans and their neighbours

-- partition columns
-- plan: BellowsScan
-- for: query = * FROM sales | region, day, count(*) FROM sales GROUP BY ALL | id, day FROM sales WHERE region IS NULL OR v = day(day) | count(*) FROM sales WHERE day > '2020-01-02' | id FROM sales WHERE day = (SELECT min(day) FROM days)
SELECT $query

-- the current file
-- plan: BellowsScan BellowsProject
SELECT id, input_file_name(), input_file_block_length() FROM facts WHERE v = 1

-- the current file, below a join
-- plan: BellowsShuffledHashJoin
-- set: spark.sql.autoBroadcastJoinThreshold = -1
SELECT * FROM (SELECT k, input_file_name() FROM facts) a JOIN items b ON a.k = b.k

-- operators that we lack, between ours
-- plan: BellowsSample Generate BellowsHashAggregate
-- vary: spark.sql.adaptive.enabled = true | false
SELECT member, count(*) FROM (SELECT stack(2, v, k + int(rand(1))) AS member FROM facts TABLESAMPLE (50 PERCENT) REPEATABLE (1)) GROUP BY 1

-- coalesced partitions
-- plan: BellowsScan BellowsCoalesce
-- set: spark.sql.files.maxPartitionBytes = 20k
SELECT /*+ COALESCE(1) */ id, rand(4), spark_partition_id() FROM facts

-- recursion
-- plan: UnionLoop
WITH RECURSIVE steps(id) AS (SELECT id FROM days WHERE id = 0 UNION ALL SELECT d.id FROM steps s JOIN days d ON d.id = s.id + 2)
SELECT * FROM steps

-- Spark's own Bloom filters
-- plan: BellowsShuffledHashJoin BellowsHashAggregate
-- shows: might_contain
-- set: spark.sql.autoBroadcastJoinThreshold = -1
-- set: spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold = 0
SELECT * FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 1

-- local tables
-- plan: BellowsLocalTableScan BellowsHashAggregate
SELECT k, collect_list(name), sum(amount) FROM VALUES (1, 'a', 1.5), (NULL, NULL, NULL), (1, 'é', 99999999999999999999.5) AS t(k, name, amount) GROUP BY 1

-- a local table's slices
-- plan: BellowsLocalTableScan BellowsSort
-- ordered:
SELECT * FROM VALUES (5), (4), (3), (2), (1) AS t(k) SORT BY k

-- stack
-- plan: BellowsGenerate
-- ordered:
SELECT id, stack(3, string1, wide1, array(int1), string2, NULL, array(int2), 'last') FROM edges

-- json_tuple
-- plan: BellowsGenerate
-- ordered:
SELECT id, json_tuple(text, 'a', 'c', 'b', 'g', 'a', 'f', 'absent') FROM texts

-- paths into one document
-- plan: BellowsProject
SELECT get_json_object(text, '$.a'), get_json_object(text, '$.c'), if(id > 9, get_json_object(text, '$.c.d[1]'), get_json_object(text, '$[0].a')) FROM texts
