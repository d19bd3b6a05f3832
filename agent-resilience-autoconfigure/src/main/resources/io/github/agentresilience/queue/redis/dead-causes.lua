-- Counts dead letters by cause. Causes are class names, so there are few.
-- Returns each cause and its number
local reply = {}
for _, cause in ipairs(redis.call('SMEMBERS', base .. 'causes')) do
	reply[#reply + 1] = cause
	reply[#reply + 1] = redis.call('ZCARD', base .. 'dead:' .. cause)
end
return reply
