-- Their results change from one run to the next
\b(current_timestamp|now|localtimestamp|current_time|uuid|rand|random|randn|shuffle)\s*\(\s*\)

-- A LIMIT with no ORDER BY may keep any rows
cte-recursion.sql: .*LEFT JOIN ZeroAndOne.*LIMIT
