-- query
SELECT id, <any>, <any>, <any> FROM sample
SELECT id, <any>, <any> FROM sample WHERE <boolean>
SELECT <key>, <aggregate>, <aggregate> FROM sample GROUP BY 1
SELECT <key>, <key>, <aggregate> FROM sample WHERE <boolean> GROUP BY 1, 2
SELECT <aggregate>, <aggregate> FROM sample WHERE <boolean>
SELECT a, b, count(DISTINCT c), max(id) FROM (SELECT id, <key> a, <boolean> b, <key> c FROM sample) GROUP BY ROLLUP(a, b)
SELECT a.id, b.id, b.v FROM (SELECT id, <integer> k FROM sample) a <join> (SELECT id, <integer> k, <any> v FROM sample WHERE <boolean>) b ON a.k = b.k
SELECT a.id, b.id FROM (SELECT id, <string> k FROM sample WHERE <boolean>) a <join> (SELECT id, string1 k FROM sample) b ON a.k <=> b.k AND a.id % 5 < b.id % 4
SELECT id FROM sample WHERE <integer> NOT IN (SELECT <integer> FROM sample WHERE <boolean>)
SELECT id, <window> OVER (PARTITION BY <key> ORDER BY <key> <direction>, id) FROM sample
SELECT id, <framed> OVER (PARTITION BY <boolean> ORDER BY id <direction> <frame>) FROM sample
SELECT id, <any> FROM sample ORDER BY <key> <direction>, <key> <direction>, id LIMIT 40
SELECT id, posexplode_outer(<list>) FROM sample WHERE <boolean>
SELECT <string> FROM sample <set> SELECT <string> FROM sample
SELECT * FROM (SELECT id, rank() OVER (PARTITION BY <key> ORDER BY <key> <direction>) place FROM sample) WHERE place < 3
SELECT /*+ BROADCAST(a) */ a.id, b.id FROM (SELECT id, <integer> k FROM sample WHERE id % 40 = 0) a <join> (SELECT id, byte1 k FROM sample WHERE <boolean>) b ON a.k < b.k
SELECT id, stack(2, <string>, <integer>, <string>) FROM sample

-- join
JOIN
LEFT JOIN
RIGHT JOIN
FULL JOIN

-- set
UNION
EXCEPT
INTERSECT
EXCEPT ALL

-- direction
ASC
DESC
ASC NULLS LAST
DESC NULLS FIRST

-- frame
ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING
ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
RANGE BETWEEN 9 PRECEDING AND 3 PRECEDING
ROWS UNBOUNDED PRECEDING

-- window
rank()
ntile(3)
lag(<any>)
lead(<string>, 2, 'none')

-- framed
count(<any>)
sum(<decimal>)
sum(<integer>)
max(<string>)
first(<any>, true)

-- aggregate
count(<any>)
count(DISTINCT <key>)
sum(<integer>)
sum(<decimal>)
avg(<decimal>)
min(<string>)
max(<time>)
max(<list>)
sum(short1) FILTER (WHERE <boolean>)
max_by(<any>, id)
min_by(id, struct(<string>, id))
sort_array(collect_list(<string>))
sort_array(collect_set(<integer>))
approx_count_distinct(<key>)
percentile(short1, 0.4)
percentile_approx(<integer>, 0.6)
collect_set(<string>)
bool_and(<boolean>)

-- any
<key>
<real>
<integer>
<string>
named_struct('a', <decimal>, 'b', <string>)

-- key
<integer>
<string>
<decimal>
<boolean>
<date>
<time>
<list>

-- boolean
-- leaves: boolean1 | boolean2 | record.flag | id % 3 > 0
(<integer> < <integer>)
(<real> <= <real>)
(<string> > <string>)
(<decimal> = <decimal>)
(<date> <=> <date>)
(<time> < <time>)
(<boolean> AND <boolean>)
(<boolean> OR <boolean>)
(NOT <boolean>)
(<any> IS NULL)
(<integer> IN (0, 1, -3, 127))
(<string> LIKE 'a_%')
(<string> RLIKE '[0-9]+.?b$')
contains(<string>, <string>)
array_contains(<list>, <string>)
exists(numbers, x -> x < <integer>)

-- integer
-- leaves: byte1 | byte2 | short1 | int1 | long1 | id | 3 | record.small
(<integer> + <integer>)
(<integer> * <integer>)
try_subtract(<integer>, <integer>)
(<integer> % <integer>)
pmod(<integer>, 5)
length(<string>)
try_cast(<string> AS int)
try_cast(<decimal> AS long)
floor(<real>)
year(<date>)
hour(<time>)
size(<list>)
hash(<key>)
get(numbers, int(<integer> % 3))
instr(<string>, 'b')
timestampdiff(MINUTE, <time>, <time>)
aggregate(numbers, 0L, (total, x) -> total + nvl(x, <integer>))
greatest(<integer>, <integer>)
coalesce(<integer>, <integer>)
if(<boolean>, <integer>, <integer>)

-- real
-- leaves: double1 | double2 | float1 | 0.5D | scores['a']
(<real> + <real>)
(<real> * <integer>)
try_divide(<real>, <real>)
sqrt(<real>)
round(<real>, 2)
double(<decimal>)
try_cast(<string> AS double)
nvl(<real>, <real>)

-- decimal
-- leaves: money1 | narrow1 | border1 | wide1 | digit1 | 1.25 | record.amount
(<decimal> + <decimal>)
(<decimal> - <decimal>)
(<decimal> * <decimal>)
try_divide(<decimal>, <decimal>)
round(<decimal>, 1)
abs(<decimal>)
try_cast(<decimal> AS decimal(30, 3))
try_cast(<integer> AS decimal(12, 2))
try_cast(<real> AS decimal(9, 2))
if(<boolean>, <decimal>, <decimal>)

-- string
-- leaves: string1 | string2 | 'ab' | record.text
upper(<string>)
trim(<string>)
(<string> || <string>)
concat_ws('-', <string>, <string>)
substring(<string>, byte1, 3)
replace(<string>, 'a', '')
regexp_replace(<string>, '[a-b]+', '_')
regexp_extract(<string>, '(\\d)(.?)', 2)
reverse(<string>)
string(<integer>)
string(<decimal>)
string(<time>)
date_format(<time>, 'yyyy/MM/dd HH')
get_json_object('{"a":"' || <string> || '"}', '$.a')
try_element_at(<list>, 1)
array_join(<list>, ',')
array_max(<list>)
translate(<string>, 'ab', '1')
coalesce(<string>, <string>)
CASE WHEN <boolean> THEN <string> WHEN <boolean> THEN <string> END

-- list
-- leaves: words | events[0].tags
split(<string>, 'b')
array(<string>, <string>)
filter(<list>, x -> x > <string>)
transform(numbers, (x, i) -> string(x) || <string>)
reverse(<list>)
sort_array(<list>)
array_except(<list>, <list>)
concat(<list>, <list>)
slice(<list>, 2, 2)

-- date
-- leaves: date1 | date2 | record.inner.day
date_add(<date>, short1)
add_months(<date>, byte1)
trunc(<date>, 'month')
last_day(<date>)
date(<time>)
try_cast(string(<date>) AS date)

-- time
-- leaves: timestamp1 | timestamp2 | record.inner.time
date_trunc('day', <time>)
date_trunc('hour', <time>)
(<time> + INTERVAL 5 HOURS)
timestamp(<date>)
timestamp_seconds(int1)
try_cast(string(<time>) AS timestamp)
