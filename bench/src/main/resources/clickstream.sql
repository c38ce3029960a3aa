-- events
SELECT id AS event_id, user_id, timestamp_micros(1700000000000000 + id * (2592000000000 div $rows) + pmod(a, 60000000)) AS time,
  array('view', 'view', 'view', 'view', 'click', 'click', 'search', 'cart', 'purchase')[pmod(a, 9)] AS kind,
  concat('https://', array('www', 'shop', 'm', 'blog')[pmod(b, 4)], '.example', pmod(b, 23), '.com/', array('product', 'category', 'help', 'café')[pmod(b, 11) % 4],
    '/', pmod(c, 50000), '?utm_source=', array('mail', 'search', 'social', 'direct', 'partner')[pmod(c, 5)], '&page=', pmod(a, 40)) AS url,
  if(pmod(c, 10) < 4, NULL, concat('https://site', pmod(b, 3000), '.org/')) AS referrer,
  concat('Mozilla/5.0 (', array('Windows NT 10.0; Win64; x64', 'Macintosh; Intel Mac OS X 14_2', 'Linux; Android 14', 'iPhone; CPU iPhone OS 17_1')[pmod(user_id, 4)],
    ') AppleWebKit/537.36 (KHTML, like Gecko) ', array('Chrome', 'Firefox', 'Safari')[pmod(user_id, 3)], '/', 100 + pmod(user_id, 25), '.0') AS agent,
  nullif(array('US', 'US', 'US', 'DE', 'GB', 'JP', 'BR', 'IN', 'FR', 'MX', '??')[pmod(hash(user_id), 11)], '??') AS country,
  concat('user', user_id, '@mail', pmod(user_id, 7), '.net') AS email, pmod(xxhash64(user_id, pmod(a, 3)), 4294967296) AS address,
  if(pmod(a, 9) = 6, concat_ws(' ', array('red', 'größe', '安い', 'Cheap', 'новый')[pmod(b, 5)], array('shoes', 'téléphone', 'Kamera', '靴')[pmod(c, 4)], pmod(c, 900), repeat('and more ', if(pmod(c, 200) = 0, 300, 0))), NULL) AS phrase,
  concat('{"campaign":"c', pmod(c, 300), '","depth":', pmod(b, 100), ',"score":', pmod(a, 1000) / 100, ',"ab":{"group":"', array('a', 'b')[pmod(user_id, 2)],
    '","flags":[1,', pmod(a, 5), ']},"note":"', hex(b), if(pmod(c, 100) = 0, '"', '"}')) AS properties,
  named_struct('system', array('windows', 'mac', 'android', 'ios')[pmod(user_id, 4)], 'screen', named_struct('width', 320 + 40 * pmod(b, 40), 'height', 480 + 40 * pmod(c, 20))) AS device,
  slice(array('t' || pmod(a, 500), 't' || pmod(b, 50), 't' || pmod(c, 5000), 'sale'), 1, pmod(b, 5)) AS tags,
  slice(array(named_struct('sku', pmod(b, 20000), 'quantity', 1 + pmod(c, 3)), named_struct('sku', pmod(c, 20000), 'quantity', 1)), 1, greatest(0, pmod(a, 9) - 6)) AS items,
  if(pmod(b, 20) = 0, NULL, pmod(c, 5000) + pmod(b, 7) * pmod(a, 3000)) AS duration,
  cast(pmod(c, 100000) / 100 AS decimal(12, 2)) AS price, cast(pmod(xxhash64(id), 900000000000000) * 1.0000371 AS decimal(38, 10)) AS balance
FROM (SELECT id, hash(id, 1) AS a, hash(id, 2) AS b, hash(id, 3) AS c,
    if(pmod(hash(id), 50) = 0, 0, bigint(pow(pmod(hash(id), 1000003) / 1000003, 2) * $rows / 25)) AS user_id
  FROM range(0, $rows, 1, $files))

-- users
SELECT id AS user_id, concat('user', id, '@mail', pmod(id, 7), '.net') AS email, array('free', 'plus', 'pro')[pmod(hash(id), 3)] AS plan,
  date_add(DATE '2020-01-01', pmod(hash(id, 1), 1400)) AS joined, concat('Zoë ', hex(hash(id, 2))) AS name
FROM range(0, $rows div 25, 1, 2)

-- networks
SELECT id * 21474836 AS first, id * 21474836 + 15000000 AS last, 'network ' || id % 40 AS owner FROM range(0, 200, 1, 1)

-- wide
SELECT id, $columns FROM range(0, $rows div 20, 1, 2)
