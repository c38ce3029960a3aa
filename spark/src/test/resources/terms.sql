-- strings
-- from: edges
upper(string1)
lower(string1)
trim(string1)
ltrim('a1', string1)
rtrim('b', string1)
replace(string1, 'ab', 'é')
instr(string1, 'b')
locate('é', string1)
substring_index(string1, 'b', 2)
substring_index(string1, 'aba', -1)
split_part(string1, 'b', 2)
split_part(string1, 'é', -2)
lpad(string1, 4, '0')
rpad(string1, 4)
concat(string1, '-', string2)
concat(binary1, binary2)
concat_ws(', ', string1, string2, 'x')
md5(string1)
sha1(binary1)
sha2(string1, 256)
if(boolean1, string1, string2)
coalesce(string1, upper(string2), 'none')
CASE WHEN int1 > 0 THEN lower(string1) WHEN 100 div byte1 > 1 THEN string2 WHEN boolean1 THEN 'third' END
boolean1 AND length(trim(string1)) > 1
boolean1 OR upper(string1) = 'A'

-- numbers
-- from: edges
-- for: type = byte | long | money | narrow | border
string($type1)
hash($type1, string1, double1, float1, wide1, date1)
xxhash64($type1, string1, double1, float1, wide1, date1)
greatest($type1, $type2, 1)
least($type1, $type2)

-- reals
-- from: edges
sqrt(double1)
exp(byte1)
ln(abs(double1))
log10(abs(double1))
sin(double1)
cos(double1)
signum(double1)
round(int1 / 1000, 2)
round(short1 / 8)
round(double1, 3)
greatest(double1, double2)
least(string1, string2)

-- reading numbers
-- from: texts WHERE kind = 'number'
-- for: type = byte | int | long | double | decimal(9, 2) | decimal(18, 6) | decimal(30, 6)
cast(text AS $type)

-- times
-- from: texts WHERE kind = 'time'
-- vary: spark.sql.session.timeZone = UTC | America/Los_Angeles | Asia/Kathmandu
date(text)
timestamp(text)
cast(text AS timestamp_ntz)
to_timestamp(text, 'yyyy-MM-dd HH:mm:ss')
try_to_timestamp(text, 'dd/MM/yyyy HH:mm')
unix_timestamp(text, "yyyy-MM-dd'T'HH:mm:ss")
to_date(text, 'yyyyMMdd')

-- zones
-- from: texts
-- vary: spark.sql.session.timeZone = America/Los_Angeles | Australia/Lord_Howe | +05:30
-- for: time = moment | change
string($time)
string(date($time))
date_format($time, 'yyyy-MM-dd HH:mm:ss.SSS')
date_format($time, 'HHmm')
from_unixtime(unix_seconds($time))
hour($time) * 60 + minute($time) + length(trim(text))
string(date_trunc('hour', $time))
string(date_trunc('day', $time))
string(date_trunc('week', $time))
string(timestamp(date($time)))
string(cast($time AS timestamp_ntz))
string(unix_micros($time + INTERVAL 90 MINUTES))
trim(text) = '' OR $time - TIMESTAMP '2020-01-01' > INTERVAL 9 HOURS
from_utc_timestamp($time, 'Europe/London')
to_utc_timestamp($time, 'America/New_York')

-- matching
-- from: texts
-- for: pattern = ([a-z]+) | ^(.*?)[/:]+[^/?]* | (\\d{2,3})[-.](\\d+)?$ | (?i)(THE)\\s+\\w* | (?:a(b)?)([^a]{1,2}) | "\\w":(.+), | (\\s*), | (?s)(.)(.)$
text RLIKE '$pattern'
regexp_extract(text, '$pattern')
regexp_extract_all(text, '$pattern', 1)
regexp_replace(text, '$pattern', '<$1é$0>')
split(text, '$pattern')

-- wildcards
-- from: texts
-- for: pattern = _% | %a_b% | %\\_% | ____-__-% | %_._
text LIKE '$pattern'

-- JSON
-- from: texts WHERE kind = 'json'
-- for: path = a | b | f | c.e | c.d[1] | c.d[3] | g[0].h | absent
get_json_object(text, '$.$path')

-- JSON as structs
-- from: texts WHERE kind = 'json'
from_json(text, 'a long, b string, f double')
from_json(text, 'a int, g array<struct<h: string>>')
from_json(text, 'c struct<e: boolean, d: array<long>>, absent string')

-- JSON that is cut short
-- from: (SELECT left(text, pmod(hash(id, cut), length(text) + 20)) AS text FROM texts, range(6) AS cuts(cut) WHERE kind = 'json')
get_json_object(text, '$.a')
get_json_object(text, '$.c.d[1]')
get_json_object(text, '$[0]')
from_json(text, 'a long, b string, f double')
from_json(text, 'a string, b long, c array<int>, g struct<h: int>')
from_json(text, 'c struct<e: int, d: array<boolean>>, g array<struct<h: string>>')

-- URLs
-- from: texts WHERE kind = 'url'
-- for: part = 'PROTOCOL' | 'HOST' | 'AUTHORITY' | 'PATH' | 'FILE' | 'QUERY' | 'REF' | 'QUERY', 'q'
parse_url(text, $part)

-- nested values
-- from: deep
record.amount
record.real
record.small
record.inner.time
events.n
events.tags
events[0].tags[0]
numbers[k]
element_at(words, 2)
element_at(numbers, -1)
get(bytes, k - 1)
scores['k1']
element_at(matrix, id)[0]
map_keys(scores)
map_values(matrix)
size(numbers)
size(scores)
array_contains(numbers, k)
array_contains(words, 'a')
array_contains(reals, float('NaN'))
array_join(words, '/')
concat_ws('/', words)
named_struct('a', record.amount, 'b', words, 'c', record.flag, 'd', record.real, 'e', record.text)
array(record.amount, NULL)
array(record, record)
array(record.small, 1S)

-- higher-order functions
-- from: deep
transform(numbers, (x, i) -> x div 2 + i + k)
transform(words, x -> upper(x) || record.text)
transform(events, x -> filter(x.tags, y -> length(y) > k - x.n % 2))
filter(numbers, x -> 100 div x > 0)
exists(numbers, x -> x > k)
forall(words, x -> x LIKE 'a%')

-- wide decimals
-- from: edges
-- for: pair = wide1, wide2 | wide1, money2 | border1, narrow2 | fraction1, digit2 | long1, wide2
`+`($pair)
`-`($pair)
`*`($pair)
`<`($pair)
coalesce($pair)

-- wide quotients and scales
-- from: edges
wide1 / money2
border1 / narrow2
fraction1 / long2
try_divide(wide1, 7)
round(wide1, 2)
round(fraction1, 3)
try_cast(wide1 AS decimal(38, 12))
try_cast(fraction1 AS decimal(18, 17))
if(wide1 IS NULL, wide2, wide1)

-- arrays
-- from: deep
-- for: list = numbers | words | reals
sort_array($list)
sort_array($list, false)
array_sort($list)
array_sort($list, (a, b) -> CASE WHEN a < b THEN 1 WHEN a > b THEN -1 ELSE 0 END)
array_max($list)
array_min($list)
reverse($list)
slice($list, int(id % 7) - 3, k - 1)
concat($list, reverse($list))
array_distinct(concat($list, $list))
array_union($list, reverse($list))
array_except($list, slice($list, 2, 1))
array_intersect($list, slice($list, 2, 2))
array_position($list, get($list, 1))

-- arrays of arrays, and folds
-- from: deep
flatten(events.tags)
flatten(matrix[id])
aggregate(numbers, 0L, (total, x) -> total + coalesce(x, k))
aggregate(numbers, k, (total, x) -> total + x)
aggregate(words, '', (text, word) -> concat_ws('/', word, text))
aggregate(numbers, named_struct('n', 0, 'top', 0), (s, x) -> named_struct('n', s.n + 1, 'top', greatest(s.top, x)))

-- further text, times and casts
-- from: texts
-- vary: spark.sql.session.timeZone = UTC | America/Los_Angeles
reverse(text)
translate(text, 'aeaT.', 'x1y')
crc32(text)
url_decode(text)
try_url_decode(replace(text, ' ', '+%c3%A9'))
named_struct('x', get_json_object(text, '$.c'), 'y', get_json_object(text, '$.g'), 'z', get_json_object(text, '$.c.d[2]'))
string(timestampdiff(HOUR, change, moment))
string(timestampdiff(DAY, moment, change))
map(1, 'a', 2, NULL)[int(id % 4)]
cast(hash(text, id) / 8000 AS decimal(7, 2))
cast(hash(text, id) / 7e5 AS decimal(30, 6))
