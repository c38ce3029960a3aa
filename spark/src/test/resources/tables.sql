-- edges
AS SELECT id, int(NULL) AS nothing, $columns FROM range(0, 9000, 1, 2)

-- plain
OPTIONS ('parquet.enable.dictionary' 'false') AS SELECT * FROM edges

-- vacant
AS SELECT * FROM edges WHERE id < 0

-- numbers
AS SELECT id, int(id % 100) AS part, id - 5000 AS divisor FROM range(0, 9000, 1, 1)

-- facts
AS SELECT id, nullif(pmod(hash(id), 3000), 7) AS k, int(pmod(hash(id, 1), 50)) AS v,
  'name' || nullif(pmod(hash(id), 3000), 7) AS name
FROM range(0, 12000, 1, 2)

-- items
AS SELECT id, nullif(pmod(hash(id, 2), 4000), id % 50) AS k, int(pmod(hash(id, 3), 50)) AS v,
  'name' || pmod(hash(id, 2), 4000) AS name
FROM range(0, 2500, 1, 2)

-- large
AS SELECT id, id * 1000003 AS sparse, 'key number ' || id AS name, int(id % 1000) AS v,
  if(id % 101 = 0, NULL, pmod(hash(id), 100000)) AS k, if(id % 2 = 0, 1, id) AS hot,
  cast(id || '000000000000000.5' AS decimal(28, 1)) AS amount
FROM range(0, 300000, 1, 2)

-- sales
PARTITIONED BY (day, region)
AS SELECT id, k, v, date_add(DATE '2020-01-01', v % 4) AS day,
  CASE id % 3 WHEN 0 THEN 'é =/' WHEN 1 THEN 'north' END AS region
FROM facts

-- days
AS SELECT date_add(DATE '2020-01-01', int(id)) AS day, id FROM range(0, 6, 1, 1)

-- buckets
CLUSTERED BY (k) SORTED BY (k) INTO 3 BUCKETS AS SELECT /*+ COALESCE(1) */ * FROM facts

-- nested
AS SELECT id, int1 % 5 AS k, if(boolean1, array(int1, int2), NULL) AS list,
  if(boolean2, named_struct('text', string1, 'amount', wide1), NULL) AS record,
  map(id, array(string2)) AS lookup, string(id % 7 || if(id % 2 = 0, 'a', 'A')) COLLATE UTF8_LCASE AS folded,
  make_ym_interval(short1) AS months, make_dt_interval(short2) AS span,
  cast(timestamp1 AS timestamp_ntz) AS wall, parse_json('{"a":' || id || '}') AS document
FROM edges WHERE id % 2 = 0
