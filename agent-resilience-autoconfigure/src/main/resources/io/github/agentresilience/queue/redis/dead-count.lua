-- Counts dead letters.
-- ARGV: a cause, or '' for all
-- Returns their number and the score of the newest
local dead = base .. (ARGV[1] == '' and 'dead' or 'dead:' .. ARGV[1])
return { redis.call('ZCARD', dead), tonumber(redis.call('ZREVRANGE', dead, '0', '0', 'WITHSCORES')[2]) or 0 }
