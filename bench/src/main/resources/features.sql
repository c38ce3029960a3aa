-- filter
SELECT count(*) FROM events WHERE duration > 4000 AND kind = 'view'

-- first-rows
SELECT count(*) FROM (SELECT * FROM events LIMIT 1000)

-- range-sum
SELECT sum(id % 7) FROM range(100000000)

-- range-groups
SELECT id % 10, count(*) FROM range(10000000) GROUP BY 1

-- few-groups
SELECT kind, sum(duration) FROM events GROUP BY 1

-- many-groups
SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY address)

-- first-and-last
SELECT count(a), count(b) FROM (SELECT first(email) AS a, last(agent) AS b FROM events GROUP BY user_id)

-- correlation
SELECT kind, round(corr(duration, address), 6) FROM events GROUP BY 1

-- bit-aggregates
SELECT kind, bit_xor(address), bool_or(duration > 20000) FROM events GROUP BY 1

-- broadcast-join
SELECT count(*), max(plan) FROM events JOIN users USING (user_id)

-- shuffled-join
SELECT count(*), max(b.duration) FROM events a JOIN events b ON a.event_id = b.event_id + 1

-- nested-loop
SELECT count(*) FROM events JOIN (SELECT * FROM networks WHERE first < 2e8) ON pmod(address + first, 97) = 0

-- top
SELECT event_id FROM events ORDER BY duration DESC, event_id LIMIT 20

-- union
SELECT count(*), max(x) FROM (SELECT duration AS x FROM events UNION ALL SELECT address FROM events)

-- sample
SELECT count(duration) FROM events TABLESAMPLE (10 PERCENT) REPEATABLE (1)

-- ranking
SELECT max(r) FROM (SELECT dense_rank() OVER (PARTITION BY country ORDER BY duration) AS r FROM events)

-- explode
SELECT count(*), max(tag) FROM (SELECT explode(tags) AS tag FROM events)

-- pivot
SELECT * FROM (SELECT country, kind, duration FROM events) PIVOT (sum(duration) FOR kind IN ('view', 'click', 'cart'))

-- time-window
SELECT count(*), max(n) FROM (SELECT count(*) AS n FROM events GROUP BY window(time, '10 minutes'))

-- struct-field
SELECT max(device.screen.width) FROM events

-- array-size
SELECT max(size(tags)) FROM events

-- array-element
SELECT max(get(tags, 1)) FROM events

-- array-lambda
SELECT max(size(filter(tags, x -> x LIKE 't1%'))) FROM events

-- array-sort
SELECT max(sort_array(tags)[size(tags) - 1 + if(size(tags) = 0, NULL, 0)]) FROM events

-- arithmetic
SELECT max(duration * 3 + address % 1000) FROM events

-- reals
SELECT max(round(sqrt(duration) + ln(address + 1), 3)) FROM events

-- power
SELECT max(pow(duration, 1.5)) FROM events

-- decimals
SELECT max(price * 1.07 - 3) FROM events

-- wide-product
SELECT max(balance * price) FROM events

-- wide-quotient
SELECT max(balance / (price + 1)) FROM events

-- conditions
SELECT max(CASE WHEN duration < 100 THEN kind WHEN duration < 5000 THEN country ELSE referrer END) FROM events

-- to-text
SELECT max(string(address)) FROM events

-- from-text
SELECT max(bigint(substring(string(address), 1, 6))) FROM events

-- date-fields
SELECT max(hour(time) + dayofweek(time)) FROM events

-- date-text
SELECT max(date_format(time, 'yyyy-MM-dd HH:mm')) FROM events

-- zones
SELECT max(from_utc_timestamp(time, 'America/New_York')) FROM events

-- concat
SELECT max(concat(email, ':', kind)) FROM events

-- case
SELECT max(upper(url)) FROM events

-- like
SELECT max(url LIKE '%product/1_3%') FROM events

-- split
SELECT max(split(url, '/')[2]) FROM events

-- regex
SELECT max(regexp_extract(url, 'page=(\\d+)', 1)) FROM events

-- java-regex
SELECT max(url RLIKE '\\bshop\\b(?=.*mail)') FROM events

-- hash
SELECT max(xxhash64(url, user_id)) FROM events

-- digest
SELECT max(sha2(email, 256)) FROM events

-- no-kernel
SELECT max(soundex(email)) FROM events

-- random
SELECT max(shaken) FROM (SELECT duration + floor(rand(1)) AS shaken FROM events)
