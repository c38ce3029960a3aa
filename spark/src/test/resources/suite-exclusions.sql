-- Their results change from one run to the next
\b(current_timestamp|now|localtimestamp|current_time|uuid|rand|random|randn|shuffle)\s*\(\s*\)

-- A LIMIT with no ORDER BY may keep any rows
cte-recursion.sql: .*LEFT JOIN ZeroAndOne.*LIMIT

-- Spark 4.3 makes a plan that cannot be bound, so both fail with an internal error
group-analytics.sql: .*AS has_match FROM subOuter3 GROUP BY ROLLUP
