-- Stops or resumes all claims.
-- ARGV: sender, serial, 'true' to pause
if not findReceipt() then
	evenWhenFull()
	if ARGV[3] == 'true' then
		redis.call('HSET', meta, 'format', FORMAT, 'paused', '1')
	else
		redis.call('HDEL', meta, 'paused')
		wakeWorkers()
	end
	keepReceipt('')
end
return {}
