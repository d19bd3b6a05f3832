-- Reads dead letters, newest first. It stops early once it has read a megabyte.
-- ARGV: a cause or '', then one id, or else '', the first rank and the last
-- Returns id, time of death, grave (priority and cause), errors and record of each
local dead = base .. (ARGV[1] == '' and 'dead' or 'dead:' .. ARGV[1])
local ids = (ARGV[2] ~= '') and { ARGV[2] } or redis.call('ZREVRANGE', dead, ARGV[3], ARGV[4])

local reply, bytes = {}, 0
for _, id in ipairs(ids) do
	local score = redis.call('ZSCORE', dead, id)
	if score and bytes < 1e6 then
		local errors, record = redis.call('HGET', base .. 'errors', id) or '', redis.call('HGET', jobs, id) or ''
		for _, value in ipairs({ id, timeOf(score), redis.call('HGET', base .. 'graves', id), errors, record }) do
			reply[#reply + 1] = value
		end
		bytes = bytes + #errors + #record
	end
end
return reply
