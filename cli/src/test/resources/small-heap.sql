-- Jobs that stock Spark survives with a heap of 1 GB. Each query checks its own answer.
SET spark.sql.shuffle.partitions = 2;
SET spark.sql.autoBroadcastJoinThreshold = -1;
CREATE TABLE many USING parquet AS SELECT id, if(id % 2 = 0, 0, id) AS hot, 'a rather long key, number ' || id AS name FROM range(12000000);

-- A hot join key, and a join that multiplies rows
SELECT assert_true(count(*) = 6000000 * 3, 'hot key') FROM many a JOIN (SELECT * FROM many WHERE id % 2 = 1 OR id < 6) b ON a.hot = b.hot AND length(a.name || b.name) > 0 WHERE a.hot + b.id % 2 < a.id % 2 + 1;
SELECT assert_true(count(*) = 9000 * 9000 AND max(length(a.name || b.name)) = 60, 'multiplying join') FROM many a JOIN many b ON a.id div 9000 = b.id div 9000 WHERE a.id < 9000 AND b.id < 9000;

-- State larger than memory
SELECT assert_true(count(*) = 12000000 AND sum(size(ids)) = 12000000 AND max(last) = 11999999, 'state') FROM (SELECT collect_list(hot) AS ids, max_by(id, name) AS last FROM many GROUP BY name);
SELECT assert_true(sum(middle) > 0 AND count(*) = 3000, 'percentiles') FROM (SELECT median(id) AS middle FROM many GROUP BY id % 3000);

-- One giant window partition
SELECT assert_true(max(place) = 12000000 AND count(before) = 11999999, 'window') FROM (SELECT row_number() OVER (ORDER BY id) AS place, lag(name) OVER (ORDER BY id) AS before FROM many);

-- Megabyte strings and long arrays
CREATE TABLE heavy USING parquet OPTIONS ('parquet.block.size' '16000000') AS SELECT id, repeat(md5(string(id)), 32768) AS text FROM range(0, 400, 1, 20);
SELECT assert_true(sum(length(upper(text) || text)) = 400 * 2097152 AND count(DISTINCT md5(text)) = 400, 'long strings') FROM heavy;
SELECT assert_true(sum(length(replace(name, 'a', repeat('xy', 100000)))) > 2000 * 400000L, 'growing strings') FROM many WHERE id < 2000;
SELECT assert_true(count(*) = 2000 * 50000 AND max(n) = 51999, 'long arrays') FROM (SELECT explode(sequence(id + 1, id + 50000)) AS n FROM many WHERE id < 2000);

-- Thousands of partitions and tiny files
CREATE TABLE scattered USING parquet PARTITIONED BY (part) AS SELECT id, id % 2000 AS part FROM many WHERE id < 20000;
SET spark.sql.shuffle.partitions = 5000;
SELECT assert_true(count(*) = 2000 AND min(n) = 10, 'partitions') FROM (SELECT count(*) AS n FROM scattered GROUP BY part);
SET spark.sql.shuffle.partitions = 2;

-- A thousand columns, and thousands of nodes
CREATE TABLE broad USING parquet AS SELECT id, $columns FROM many WHERE id < 60000;
SELECT assert_true(count(*) = 60000 AND sum(hash(*)) IS NOT NULL, 'columns') FROM (SELECT DISTINCT * FROM broad);
SELECT assert_true(sum(CASE $branches END) = 499500, 'branches') FROM broad;
SELECT assert_true(count(*) = 300, 'unions') FROM ($unions);
