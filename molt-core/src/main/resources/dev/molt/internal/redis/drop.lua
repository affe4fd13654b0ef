-- Deletes a token in some stripes. With an id it puts a new token in its place, which is a clear.
-- KEYS: the tokens, then their stripes' records of holds, then those records' alarms
-- ARGV: trust, the token's name hash, and for a clear the id and the life (ms)
-- Returns {now, how long to wait (us)}.
local count, wait = #KEYS / 3, 0
-- Deleting first lets the script write when Redis is out of memory.
redis.call('UNLINK', unpack(KEYS, 1, ARGV[3] and 1 or count))
local token = ARGV[3] and newToken(ARGV[3], true)
local holds = redis.call('MGET', unpack(KEYS, count + 1, 2 * count))
for i = 1, count do
  if token then
    redis.call('SET', KEYS[i], token, 'PX', ARGV[4])
  end
  wait = math.max(wait, waitFor(ARGV[2], KEYS[count + i], KEYS[2 * count + i], holds[i]))
end
return {now, wait}
