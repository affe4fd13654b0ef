-- Unlinks an entry and its lease, and sets the mark. Unlinking first lets it write when Redis is full.
-- KEYS: entry, lease, generation token, its marks, the record of holds, its alarm, and the plain key if it is in this slot
-- ARGV: trust, whether there is a plain key elsewhere (0/1), the entry's name hash
-- Returns {now, whether there was an entry of the current generation, or another client's bytes, how long to wait (us)}.
local token, marks, holds = unpack(redis.call('MGET', KEYS[3], KEYS[4], KEYS[5]))
local id = redis.pcall('GETRANGE', KEYS[1], 2, 9)
local present = isTrusted(token) and id == token:sub(1, 8)
if KEYS[7] then
  present = (present or id == '') and redis.call('PTTL', KEYS[7]) ~= -2
end
redis.call('UNLINK', KEYS[2])
evict(KEYS[1], KEYS[7], ARGV[2] == '1')
setMark(KEYS[3], token, KEYS[4], marks)
return {now, present and 1 or 0, waitFor(ARGV[3], KEYS[5], KEYS[6], holds)}
