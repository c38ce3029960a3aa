-- sessions
SELECT count(*), sum(events), max(events) FROM (
  SELECT user_id, session, count(*) AS events FROM (
    SELECT user_id, sum(starts) OVER (PARTITION BY user_id ORDER BY time, event_id) AS session FROM (
      SELECT user_id, time, event_id, if(unix_timestamp(time) - unix_timestamp(lag(time) OVER (PARTITION BY user_id ORDER BY time, event_id)) <= 1800, 0, 1) AS starts FROM events))
  GROUP BY 1, 2)

-- latest
SELECT kind, count(*), sum(length(url)) FROM (
  SELECT kind, url, row_number() OVER (PARTITION BY user_id, kind ORDER BY time DESC, event_id) AS place FROM events) WHERE place = 1 GROUP BY 1

-- duplicates
SELECT count(*), sum(length(url)) FROM (SELECT DISTINCT user_id, url, kind FROM events)

-- top-pages
SELECT * FROM (SELECT country, url, visits, rank() OVER (PARTITION BY country ORDER BY visits DESC, url) AS place
  FROM (SELECT country, substring_index(url, '?', 1) AS url, count(*) AS visits FROM events GROUP BY 1, 2)) WHERE place <= 3

-- daily-users
SELECT date(time), count(DISTINCT user_id), count(DISTINCT referrer), count(*) FROM events GROUP BY 1

-- approximate-users
SELECT country, hour(time), approx_count_distinct(email), approx_count_distinct(address) FROM events GROUP BY 1, 2

-- percentiles
SELECT kind, country, percentile(duration, array(0.5, 0.9, 0.99)), round(stddev(duration), 3) FROM events GROUP BY 1, 2

-- approximate-percentiles
SELECT kind, percentile_approx(pmod(duration, 10), 0.55) FROM events GROUP BY 1

-- browsers
SELECT regexp_extract(agent, '(Chrome|Firefox|Safari)/(\\d+)', 1), regexp_extract(url, '/(product|category)/(\\d+)', 1), count(*) FROM events
WHERE url RLIKE 'example1[0-9]\\.com' GROUP BY 1, 2

-- cleaning
SELECT count(DISTINCT regexp_replace(lower(url), '[0-9]+', 'N')), sum(length(trim(upper(phrase)))), max(md5(email)) FROM events

-- sources
SELECT parse_url(url, 'HOST'), try_parse_url(url, 'QUERY', 'utm_source'), count(*) FROM events GROUP BY 1, 2

-- json-paths
SELECT get_json_object(properties, '$.campaign'), get_json_object(properties, '$.ab.group'), sum(int(get_json_object(properties, '$.depth'))) FROM events GROUP BY 1, 2

-- json-structs
SELECT p.ab.group, p.depth div 10, count(*), max(p.score), sum(size(p.ab.flags))
FROM (SELECT from_json(properties, 'depth int, score double, ab struct<group: string, flags: array<int>>') AS p FROM events) GROUP BY 1, 2

-- tags
SELECT tag, count(*) AS uses, count(DISTINCT country) FROM events LATERAL VIEW explode(tags) AS tag GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 50

-- words
SELECT word, count(*) FROM (SELECT explode(split(phrase, ' ')) AS word FROM events) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 50

-- baskets
SELECT device.system, device.screen.width > 1000, sum(item.quantity * price), count(DISTINCT item.sku) FROM events LATERAL VIEW explode(items) AS item GROUP BY 1, 2

-- journeys
SELECT size(kinds), count(*), sum(size(steps)) FROM (SELECT user_id, collect_set(kind) AS kinds, collect_list(duration) AS steps FROM events GROUP BY 1) GROUP BY 1

-- first-touch
SELECT first_kind, last_country, count(*) FROM (SELECT min_by(kind, event_id) AS first_kind, max_by(referrer, event_id) IS NULL AS last_country FROM events GROUP BY user_id) GROUP BY 1, 2

-- join-by-email
SELECT plan, year(joined), count(*), sum(price), max(name) FROM events JOIN users USING (email) GROUP BY 1, 2

-- join-by-range
SELECT owner, count(*) FROM events JOIN networks ON address BETWEEN first AND last WHERE kind <> 'view' GROUP BY 1

-- rolling
SELECT max(total), sum(peak) FROM (SELECT sum(price) OVER recent AS total, max(duration) OVER recent AS peak FROM events
  WINDOW recent AS (PARTITION BY user_id ORDER BY event_id ROWS BETWEEN 20 PRECEDING AND CURRENT ROW))

-- cube
SELECT country, kind, date_format(time, 'yyyy-MM'), count(*), avg(price) FROM events GROUP BY CUBE (1, 2, 3)

-- wide-decimals
SELECT country, sum(balance), avg(balance * price), max(balance / 7.25 - price) FROM events GROUP BY 1

-- big-sort
INSERT OVERWRITE DIRECTORY '$output' USING parquet SELECT url, time, user_id, price FROM events ORDER BY url, time;
SELECT count(*) FROM parquet.`$output`

-- wide-table
INSERT OVERWRITE DIRECTORY '$output' USING parquet SELECT * FROM wide WHERE c3 % 4 > 0;
SELECT count(*), sum(c297), max(c299) FROM parquet.`$output`

-- user-function
SELECT domain_of(email), kind, count(*), sum(duration) FROM events GROUP BY 1, 2

-- cache
CACHE TABLE recent AS SELECT user_id, kind, country, duration, price, date(time) AS day FROM events WHERE duration > 100;
SELECT kind, day, sum(price) FROM recent GROUP BY 1, 2;
SELECT count(DISTINCT user_id) FROM recent WHERE country = 'DE';
SELECT country, max(duration), avg(price) FROM recent GROUP BY 1

-- rewrite
INSERT OVERWRITE DIRECTORY '$output' USING parquet
SELECT event_id, user_id, time, date(time) AS day, upper(kind) AS kind, url, coalesce(referrer, 'none') AS referrer, agent, device, tags, price * 1.2 AS gross
FROM events WHERE duration IS NOT NULL;
SELECT count(*), max(event_id) FROM parquet.`$output`
