-- Structs, arrays and maps
-- plan: BellowsScan

-- read whole, and under a filter
-- for: condition = true | id % 97 = 3 | id > 8000 | size(numbers) = 3 AND record.flag
SELECT * FROM deep WHERE $condition

-- read in part
SELECT record.inner.day, events.n, map_keys(matrix) FROM deep

-- exploded
-- plan: BellowsGenerate
-- for: generator = explode(numbers) | posexplode(words) | posexplode_outer(scores) | explode_outer(matrix) | inline(events) | inline_outer(events)
-- ordered:
SELECT id, record.text, $generator FROM deep

-- exploded into more than a batch
-- plan: BellowsGenerate
SELECT count(*), sum(hash(id, n)) FROM (SELECT id, explode(sequence(id, 9000)) AS n FROM days)

-- another generator is Spark's
-- plan: Generate
SELECT id, stack(2, k, int(rand(1))) FROM deep

-- as keys of groups
-- plan: BellowsHashAggregate
-- for: key = numbers | record | events | reals | struct(k, record.amount)
SELECT $key, count(*) FROM deep GROUP BY 1

-- equal whether read, or built by us or by Spark
-- plan: BellowsHashAggregate
SELECT count(*), count(DISTINCT x) FROM (SELECT array(record.inner) AS x, events AS y FROM deep
  UNION ALL SELECT array_repeat(record.inner, 1), events FROM deep) GROUP BY y

-- as keys of joins
-- vary: spark.sql.autoBroadcastJoinThreshold = -1 | 100m
-- for: key = words | record | reals
SELECT a.id, b.id FROM deep a JOIN deep b ON a.$key = b.$key WHERE b.id < 40

-- as keys of sorts
-- plan: BellowsSort
-- ordered:
-- for: key = numbers | words DESC | record NULLS LAST | events DESC NULLS FIRST | reals
SELECT id FROM deep ORDER BY $key, id

-- as keys of windows
-- plan: BellowsWindow
SELECT id, rank() OVER (PARTITION BY words ORDER BY numbers) FROM deep

-- partitioned as Spark would
-- for: key = record | folded
-- set: spark.sql.adaptive.enabled = false
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(5, $key) */ * FROM nested)

-- values too large for one batch
SELECT sum(length(x)), sum(size(y)) FROM (SELECT concat(repeat('x', 3000 + k), id) AS x, transform(sequence(1, 900 + k), n -> n + id) AS y FROM deep)

-- Sources
-- plan: BellowsScan

-- the file's name and the row's place
SELECT id, _metadata.file_name, _metadata.row_index, _metadata.file_size, day FROM sales WHERE v < 3

-- the current file
SELECT id, input_file_name(), input_file_block_start() FROM sales WHERE v < 3

-- the current file, beside a join
-- plan: BellowsHashAggregate BroadcastHashJoin Project
SELECT input_file_name(), count(*) FROM sales JOIN VALUES 1, 2 AS t(v) USING (v) GROUP BY 1

-- a sample
-- plan: BellowsSample
SELECT id FROM facts TABLESAMPLE (30 PERCENT) REPEATABLE (7)

-- a product
-- plan: BellowsCartesianProduct
-- set: spark.sql.autoBroadcastJoinThreshold = -1
SELECT a.id, b.name FROM days a JOIN items b ON b.v < a.id

-- equal values are encrypted differently
SELECT count(DISTINCT aes_encrypt(name, '0123456789abcdef')) FROM facts

-- a time whose fraction has no point before it
-- set: spark.sql.legacy.timeParserPolicy = CORRECTED
SELECT try_to_timestamp('2020010203040500' || v % 10, 'yyyyMMddHHmmssSSS') FROM items
