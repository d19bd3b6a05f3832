-- Adds a name to the list of all queues, or reads the list.
-- KEYS: the set of names
-- ARGV: a name and how many the set may hold, or nothing
-- Returns all names; or, when adding, the name if there is no room for it
if not ARGV[1] then
	return redis.call('SMEMBERS', KEYS[1])
end
if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 0 then
	if redis.call('SCARD', KEYS[1]) >= tonumber(ARGV[2]) then
		return { ARGV[1] }
	end
	redis.call('SADD', KEYS[1], ARGV[1])
end
return {}
