-- Removes a job that is ready or scheduled.
-- ARGV: sender, serial, id
-- Returns '1' if it was, or '0'
local before = findReceipt()
if before then
	return { before }
end

local id = ARGV[3]
local found = redis.call('ZREM', ready, id) + redis.call('ZREM', base .. 'suspects', id)
local ticket = redis.call('HGET', base .. 'tickets', id)
if ticket then
	redis.call('HDEL', base .. 'tickets', id)
	found = redis.call('ZREM', base .. 'scheduled', ticket .. id)
end
if found > 0 then
	forget(id)
end
return { keepReceipt(digits(found)) }
