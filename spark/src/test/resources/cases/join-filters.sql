-- Filters that must apply
-- set: spark.sql.autoBroadcastJoinThreshold = -1
-- set: spark.bellows.joinFilters.minScanSize = 0
-- vary: spark.sql.adaptive.enabled = true | false
-- plan: BellowsScan
-- counts: joinFilteredRows

-- the left side filters the right
-- for: kind = INNER | LEFT | LEFT SEMI | LEFT ANTI
SELECT * FROM (SELECT * FROM items WHERE v < 5) a $kind JOIN facts b ON a.k = b.k

-- two joins each filter a scan that they could have shared
SELECT a.id FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 1
UNION ALL SELECT a.id FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 2

-- the right side filters the left
-- for: kind = RIGHT | LEFT SEMI
SELECT * FROM facts a $kind JOIN (SELECT * FROM items WHERE v < 5) b ON a.name = b.name

-- from a broadcast
SELECT /*+ BROADCAST(b) */ * FROM facts a JOIN items b ON a.k = b.k AND a.v = b.v WHERE b.id < 900

-- key types
-- for: key = a.long1 = b.long2 | a.int1 = b.long2 | a.long1 = b.byte2 | a.wide1 = b.wide2 | a.date1 = b.date2
SELECT a.id, b.id FROM edges a JOIN plain b ON $key WHERE b.id < 20

-- along a chain, through an aggregate and a union
SELECT * FROM (SELECT k, sum(v) FROM (SELECT k, v FROM facts UNION ALL SELECT k, v FROM sales) GROUP BY k) a
JOIN numbers n ON a.k = n.id JOIN items b ON n.id = b.k WHERE b.v = 3

-- through an outer join and an anti join
SELECT * FROM (SELECT f.k, n.part FROM facts f LEFT JOIN numbers n ON f.k = n.id
  LEFT ANTI JOIN sales s ON f.k = s.k AND s.v < 9) a
JOIN items b ON a.k = b.k WHERE b.v = 3

-- on a partition column
-- set: spark.sql.optimizer.dynamicPartitionPruning.enabled = false
SELECT * FROM sales s JOIN days d ON s.day = d.day WHERE d.id % 2 = 1

-- the join becomes a broadcast meanwhile
-- set: spark.sql.adaptive.autoBroadcastJoinThreshold = 10m
SELECT * FROM facts a JOIN items b ON a.k = b.k JOIN numbers n ON a.id = n.id WHERE b.v < 5

-- one source for two scans
WITH few AS (SELECT k FROM items WHERE v < 5)
SELECT a.id FROM facts a JOIN few USING (k) UNION ALL SELECT s.id FROM sales s JOIN few USING (k)

-- one table under two different filters
SELECT a.id, a.name FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 1
UNION ALL SELECT a.v, b.name FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 2

-- a subquery shuffles the same scan unfiltered
SELECT a.id, (SELECT sum(x.id + y.part) FROM facts x JOIN numbers y ON x.k = y.id)
FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 1

-- each side could filter the other
SELECT * FROM facts a JOIN items b ON a.k = b.k JOIN numbers n ON n.id = b.k AND n.part = a.v
WHERE a.v < 40 AND b.v < 40 AND n.divisor < 0

-- Filters that would be wrong, or would never open
-- set: spark.sql.autoBroadcastJoinThreshold = -1
-- set: spark.bellows.joinFilters.minScanSize = 0
-- vary: spark.sql.adaptive.enabled = true | false
-- plan: BellowsScan

-- a side that is kept whole
-- for: kind = LEFT | FULL | LEFT ANTI
SELECT * FROM facts a $kind JOIN (SELECT * FROM items WHERE v < 5) b ON a.k = b.k

-- not in sees a null among the members
SELECT id FROM items WHERE v < 5 AND k NOT IN (SELECT k FROM facts) UNION ALL SELECT id FROM days

-- null-safe keys
SELECT a.id, b.id FROM facts a JOIN (SELECT nullif(k, k) AS k, id FROM items WHERE id < 5) b ON a.k <=> b.k

-- a shuffle that three joins share
-- plan: ReusedExchange
SELECT a.id FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 1
UNION ALL SELECT a.id FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 2
UNION ALL SELECT a.id FROM facts a JOIN items b ON a.k = b.k WHERE b.v = 3

-- a common table joined with itself
WITH totals AS (SELECT a.k, sum(a.v) AS total FROM facts a JOIN items b ON a.k = b.k WHERE b.v < 9 GROUP BY a.k)
SELECT * FROM totals x JOIN totals y ON x.k = y.total WHERE x.total > 20

-- uses of a shared join that agree on one filter and differ in another
WITH joined AS (SELECT a.id, a.k, a.v FROM facts a JOIN items b ON a.k = b.k WHERE b.v < 30)
SELECT j.id FROM joined j JOIN items c ON j.v = c.id WHERE c.id < 20
UNION ALL SELECT j.id FROM joined j JOIN items c ON j.v = c.id WHERE c.id >= 20 AND c.id < 30

-- below a limit and a window
-- plan: BellowsWindow
SELECT * FROM (SELECT k, id FROM facts ORDER BY id LIMIT 500) a
JOIN (SELECT id, rank() OVER (PARTITION BY part ORDER BY id) FROM numbers) n ON a.k = n.id
JOIN items b ON a.k = b.k WHERE b.v < 9

-- a source with no rows
SELECT a.id FROM facts a JOIN items b ON a.k = b.k WHERE b.v * 2 = 1 UNION ALL SELECT id FROM days

-- a source that fails
-- fails: DIVIDE_BY_ZERO
SELECT a.id FROM facts a JOIN items b ON a.k = b.k WHERE 9 / b.v > 1

-- Filters from groups
-- set: spark.sql.autoBroadcastJoinThreshold = -1
-- set: spark.bellows.joinFilters.minScanSize = 0
-- plan: BellowsScan BellowsHashAggregate
-- counts: joinFilteredRows

-- those that HAVING keeps
-- for: kind = INNER | LEFT SEMI
SELECT * FROM facts a $kind JOIN (SELECT k FROM items GROUP BY k HAVING sum(v) > 90) b ON a.k = b.k
