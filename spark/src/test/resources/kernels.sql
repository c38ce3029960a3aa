-- arithmetic
-- for: type = byte | short | int | long | float | double | digit | money | narrow | border | wide
$type1 + $type2
$type1 - $type2
$type1 * $type2
$type1 / $type2
-$type1
abs($type1)
try_add($type1, $type2)
try_multiply($type1, $type2)
try_divide($type1, $type2)

-- integer division and bits
-- for: type = byte | short | int | long
$type1 div $type2
$type1 % $type2
$type1 div 3
$type1 % -1
$type1 div -1
try_mod($type1, $type2)
$type1 & $type2 | $type1 ^ 5

-- decimals of different scales
-- for: pair = money1, narrow2 | border1, money2 | wide1, digit2 | fraction1, digit2 | long1, money2 | narrow1, 0.003
-- for: operator = + | - | * | /
`$operator`($pair)

-- decimals of 38 places
fraction1 + fraction2
fraction1 / fraction2
fraction1 < fraction2
cast(fraction1 AS decimal(38, 37))
cast(fraction1 AS decimal(25, 24))

-- casts
-- for: from = boolean | byte | short | int | long | float | double | money | narrow | border | wide
-- for: to = boolean | byte | short | int | long | double
cast($from1 AS $to)
try_cast($from2 AS $to)

-- casts to float
-- for: from = boolean | byte | int | long | double
cast($from1 AS float)

-- casts to decimals
-- for: from = boolean | byte | int | long | money | narrow | border | wide
-- for: to = 1, 0 | 2, 2 | 9, 1 | 18, 6 | 19, 0 | 38, 10
cast($from1 AS decimal($to))

-- comparisons
-- for: type = boolean | byte | long | float | double | money | border | wide | string | binary | date | timestamp
$type1 = $type2
$type1 < $type2
$type1 <= $type2
$type1 > $type2
$type1 >= $type2
$type1 <=> $type2
$type1 IN ($type2, NULL)
coalesce($type1, if(boolean1, $type1, NULL))
$type1 IS NULL
$type1 IS NOT NULL

-- lists
-- for: rest = 3 | NULL | 3, 4, 5, 6, 7, 8, -2, -3 | 3, 4, 5, 6, 7, 8, -2, -3, -4, -5, 127, NULL
byte1 IN (0, -1, $rest)
long1 NOT IN (-9223372036854775808, 9223372036854775807, $rest)
int1 % 10 IN (0, 1, $rest)
money1 IN (0.01, 1, $rest)
wide1 IN (0.000001, 1, $rest)

-- lists of other types
double1 IN (-0.0D, double('NaN'), 0.5D)
float1 IN (0.0F, float('inf'), NULL)
string1 IN ('', 'a', 'é', '日本語', 'ab', 'abc', 'abcdefgh', '1', '2', '3', '-4', '😀a😀')
substring(string1, 1, 1) NOT IN ('a', '日', '', NULL)
binary1 IN (x'', x'ff', x'61', x'31', x'32', x'33', x'34', x'35', x'36', x'37', x'6100')
date1 IN (DATE '1970-01-02', DATE '0001-01-01')

-- logic
boolean1 AND boolean2
boolean1 OR boolean2
NOT boolean1
boolean1 AND 100 div byte1 > 5
boolean1 OR 100 div byte1 > 5
100 div byte1 > 5 AND boolean1
boolean1 AND string1 > 'a' OR boolean2
if(boolean1, int1 + int2, long1)
CASE WHEN boolean1 THEN money1 WHEN byte1 > 0 THEN narrow1 END
CASE string1 WHEN 'a' THEN 'first' WHEN '1' THEN NULL ELSE 'other' END
coalesce(nothing, int1, 1 div byte1)
nullif(double1, double2)
isnan(float1)
isnan(double1 - double2)
float1 * float2 + float1
double1 BETWEEN -0.0D AND 5

-- dates
-- for: day = date1 | date_add(date1, int1 % 90000000)
year($day)
quarter($day)
month($day)
day($day)
dayofweek($day)
weekday($day)
date_add($day, int2)
date_sub($day, int2)
date_add($day, byte2)
datediff($day, date_sub(date2, int2))

-- strings
length(string1)
length(binary1)
octet_length(string1)
startswith(string1, string2)
endswith(string1, string2)
contains(string1, string2)
contains(string1, 'babc')
substring(string1, byte1, byte2)
substring(string1, int1, int2)
substring(string1, int1)
left(string1, 2)
length(substring(string1, -3, 2))

-- patterns
-- for: pattern = % | %% | a% | %b | %é% | a%b | a%a | %a%b% | ab%ab%c | %😀%😀 | 日%語 | a%%b | %1%é%
string1 LIKE '$pattern'

-- calendar
-- for: day = date1 | date_add(date1, int1 % 90000000)
dayofyear($day)
weekofyear($day)
last_day($day)
add_months($day, short1)
add_months($day, int1)
trunc($day, 'week')
trunc($day, 'MM')
trunc($day, 'quarter')
trunc($day, 'year')
unix_date($day)

-- timestamps in a fixed zone
hour(timestamp1)
minute(timestamp1)
second(timestamp1)
date(timestamp1)
timestamp(date1)
bigint(timestamp1)
timestamp(long1)
unix_timestamp(timestamp1)
unix_millis(timestamp1)
timestamp_seconds(long1)
timestamp_millis(long1)
date_trunc('hour', timestamp1)
date_trunc('day', timestamp1)
date_trunc('month', timestamp1)
timestamp1 - timestamp2
timestamp1 + INTERVAL 36 HOURS

-- rounding and bits
floor(double1)
ceil(double1)
round(narrow1, 2)
round(wide1)
round(int1, 1)
pmod(int1, 7)
pmod(long1, 1000)
shiftleft(int1, int2)
shiftright(long1, byte1)
~short1
