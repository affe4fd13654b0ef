-- Deletes a token in some stripes. With an id it puts a new token in its place, which is a clear.
-- KEYS: the tokens, then their stripes' records of holds, then those records' alarms. If the first token's stripe is to be
--       marked, its parent and the parent's marks follow.
-- ARGV: trust, the token's name hash, the life of the new token or of the marks (ms), and for a clear the id
-- Returns {now, how long to wait (us)}.
local count, wait = math.floor(#KEYS / 3), 0
-- Deleting first lets the script write when Redis is out of memory.
redis.call('UNLINK', unpack(KEYS, 1, ARGV[4] and 1 or count))
local token = ARGV[4] and newToken(ARGV[4], true)
local holds = redis.call('MGET', unpack(KEYS, count + 1, 2 * count))
for i = 1, count do
  if token then
    redis.call('SET', KEYS[i], token, 'PX', ARGV[3])
  end
  wait = math.max(wait, waitFor(ARGV[2], KEYS[count + i], KEYS[2 * count + i], holds[i]))
end
if #KEYS > 3 * count then
  local parent, list = unpack(redis.call('MGET', KEYS[#KEYS - 1], KEYS[#KEYS]))
  setMark(KEYS[#KEYS - 1], parent, KEYS[#KEYS], list or '')
  redis.call('PEXPIRE', KEYS[#KEYS], ARGV[3])
end
return {now, wait}
