-- Stores an entry as a fill does, evicts if it cannot, and sets the mark.
-- KEYS: those of storing.lua, then the generation's marks, the record of holds and its alarm
-- ARGV: those of storing.lua, then the Contest, where the value starts in the entry, how long a spent lease stays (ms),
--       the entry's name hash
-- Returns {now, 1 if it was stored, 2 if the same value was there, else 0, how long to wait (us)}.
local stored = redis.call('MGET', KEYS[#KEYS - 2], KEYS[#KEYS - 1], unpack(KEYS, 2, last))
local marks, holds = table.remove(stored, 1), table.remove(stored, 1)
local lease, rule = split(stored[1]) or '', ARGV[9]
local spent = rule == 'AFTER_MISS' and string.rep('\0', 32) .. id
local own = lease:sub(1, 8) == id or rule == 'LAST_WINS' or lease == spent
local current = own and isCurrent(stored)
-- Callers that all missed and then put the same value must not evict each other's entry.
local old = not own and redis.call('MGET', KEYS[1], plain or KEYS[2])
local same = old and old[1] and #old[1] == #entry and old[1]:sub(ARGV[10]) == entry:sub(ARGV[10])
  and (not plain or old[2] == ARGV[7])
redis.call('UNLINK', KEYS[2])
setMark(KEYS[3], stored[2], KEYS[#KEYS - 2], marks)
if current then
  store()
elseif not same then
  evict(KEYS[1], plain, ARGV[5] == 'ELSEWHERE')
end
if current and spent then
  redis.call('SET', KEYS[2], spent, 'PX', ARGV[11])
end
return {now, current and 1 or same and 2 or 0, waitFor(ARGV[12], KEYS[#KEYS - 1], KEYS[#KEYS], holds)}
