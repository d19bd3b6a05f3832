-- Replays or deletes dead letters, oldest first.
-- ARGV: sender, serial, 'true' to replay, a cause or '', then one id, or else '', the highest
--       score to take and how many at most
-- Returns their number, as a string
local before = findReceipt()
if before then
	return { before }
end

local dead = base .. (ARGV[4] == '' and 'dead' or 'dead:' .. ARGV[4])
local ids
if ARGV[5] == '' then
	ids = redis.call('ZRANGEBYSCORE', dead, '-inf', ARGV[6], 'LIMIT', '0', ARGV[7])
else
	ids = redis.call('ZSCORE', dead, ARGV[5]) and { ARGV[5] } or {}
end

evenWhenFull()
for _, id in ipairs(ids) do
	local priority, cause = string.match(redis.call('HGET', base .. 'graves', id), '^(%d)(.*)$')
	redis.call('HDEL', base .. 'graves', id)
	redis.call('ZREM', base .. 'dead', id)
	redis.call('ZREM', base .. 'dead:' .. cause, id)
	if redis.call('EXISTS', base .. 'dead:' .. cause) == 0 then
		redis.call('SREM', base .. 'causes', cause)
	end
	if ARGV[3] == 'true' then
		-- Zero counts, not none: they tell the next run that there may be steps to remove.
		redis.call('HSET', counts, id, '0 0 0 0')
		redis.call('HDEL', base .. 'errors', id)
		redis.call('ZADD', ready, digits(priority * BAND + nextOrder()), id)
		wakeWorkers()
	else
		forget(id)
	end
end
saveOrder()
return { keepReceipt(digits(#ids)) }
