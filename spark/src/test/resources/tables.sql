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

-- specimens
AS SELECT id, kind, specimen FROM range(0, 40, 1, 1), (SELECT kind, explode(specimens) AS specimen FROM VALUES
  ('json', array('{"a":1,"b":"x\\n\\u00e9é","c":{"d":[1,2.50,null,"é"],"e":true},"f":-0.25}', ' { "b" : "plain" , "a" : -12345678901 , "g":[{"h":"i"},{"h":null},null]} ',
    '{"a":null,"a":7,"c":{"d":[]},"c":{"e":false,"d":[3]},"f":3}', '[{"a":1},[5,6],"s"]', '{"b":"\\ud83d\\ude00😀","a":-0,"f":1e3,"g":[]}', '{"c":{"d":[7,8]},"f":-0,"a":2147483648}')),
  ('url', array('https://shop.example.com/a/b.html?q=1&utm_source=mail&q=2#top', 'http://a-b.c1.org:8080', 'ftp://user@10.0.0.1/é/%41?x[]=日本&q=', 'https://example.com/?q&aq=3&q==#')),
  ('number', array('0', '-17', '2147483647', '127', '12.50', '-0.0', '999999999999999999', '0.000001', '9007199254740.993')),
  ('time', array('2024-02-29', '2023-03-12 02:30:00', '2023-11-05 01:30:00', '1999-12-31T23:59:59', '2020-06-30 12:00:00.120', '20201231', '31/01/1600 00:00')),
  ('words', array('The quick brown fox', '  a,b,,c, ', 'ab12cd345 é😀ü x_y@mail.org', 'aaa', 'one\ntwo\n', 'a.b.c', 'ÀB  cd'))
  AS kinds(kind, specimens))

-- texts
AS SELECT id, kind, text, timestamp_micros(xxhash64(id, text) % 4000000000000000) AS moment,
  timestamp_seconds(if(id % 2 = 0, 1678615200, 1699174800) + hash(text, id) % 9000) AS change
FROM (SELECT id, kind, CASE WHEN id < 12 THEN specimen WHEN id = 12 THEN NULL ELSE overlay(specimen PLACING
    array('', ' ', '"', '\\', ',', ':', '.', '-', '0', '9', 'e', '{', ']', '%', '/', '&', 'é', '\n', '\u2028', '\u00a0', string(x'ff'), '_', '#')[pmod(hash(id, specimen, 1), 23)]
    FROM pmod(hash(id, specimen), length(specimen) + 1) + 1 FOR pmod(hash(id, specimen, 2), 2)) END AS text
  FROM (SELECT if(copy = 0 OR id < 13, id, id + 40 * copy) AS id, kind, specimen FROM specimens, range(4) AS copies(copy)))

-- deep
AS SELECT id, int(id % 7) AS k,
  if(id % 11 = 0, NULL, transform(slice(array(int1, int2, NULL, byte1), 1, int(id % 5)), x -> x)) AS numbers,
  if(id % 13 = 0, NULL, slice(array(string1, string2, 'a'), 1, int(id % 4))) AS words,
  if(boolean1, NULL, named_struct('flag', boolean2, 'small', short1, 'real', float1, 'amount', wide1, 'money', money1, 'text', string1,
    'inner', if(id % 3 = 0, NULL, named_struct('day', date1, 'time', timestamp1)))) AS record,
  slice(array(named_struct('n', long1, 'tags', array(string1)), NULL, named_struct('n', long2, 'tags', if(boolean2, NULL, array_repeat(string2, 0)))), 1, int(id % 4)) AS events,
  CASE id % 4 WHEN 0 THEN NULL WHEN 1 THEN map() ELSE map('a', double1, 'k' || id % 3, double2) END AS scores,
  map(id, array(array(wide2, NULL), NULL, array()), -1L, NULL) AS matrix, array(byte1, byte2) AS bytes, array(float1, float2) AS reals
FROM edges

-- samples
PARTITIONED BY (draw)
AS SELECT /*+ COALESCE(1) */ edges.*, numbers, words, record, events, scores, int(id div 300) AS draw FROM edges JOIN deep USING (id)
