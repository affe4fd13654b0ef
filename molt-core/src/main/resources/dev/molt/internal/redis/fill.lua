-- Stores an entry if the lease and its tokens are unchanged. A put evicts otherwise, and sets the mark.
-- KEYS: entry, lease, generation token, other tokens, the plain key if it is HERE, and for a put the generation's marks
-- ARGV: trust, lease id, entry, when the keys expire, FILL or a put's Contest, where the value starts in the entry,
--       how long a spent lease stays (ms), the plain key (NONE, HERE, ELSEWHERE), what happens to it, its bytes, its Condition.
--       A compact FILL ends after that word.
-- Returns {now, 1 if it was stored, 2 if the same value was there, else 0}.
local id, entry, rule = ARGV[2], ARGV[3], ARGV[5]
local last = rule == 'FILL' and #KEYS or #KEYS - 1
local plain = ARGV[8] == 'HERE' and KEYS[last]
last = plain and last - 1 or last
local stored = redis.call('MGET', KEYS[rule == 'FILL' and 2 or #KEYS], unpack(KEYS, 2, last))
local marks = table.remove(stored, 1)
local lease = stored[1] or ''
local spent = rule == 'AFTER_MISS' and string.rep('\0', 32) .. id
local own = lease:sub(1, 8) == id or rule == 'LAST_WINS' or lease == spent
local life = math.floor((tonumber(ARGV[4]) - now) / 1000)
local current = own and life > 0 and not (plain and ARGV[11] == 'IF_ABSENT' and redis.call('PTTL', plain) ~= -2)
for i = 2, #stored do
  current = current and isTrusted(stored[i]) and stored[i]:sub(1, 8) == entry:sub(8 * i - 13, 8 * i - 6)
end
local same = false
if rule ~= 'FILL' then
  -- Callers that all missed and then put the same value must not evict each other's entry.
  local old = not own and redis.call('MGET', KEYS[1], plain or KEYS[2])
  same = old and old[1] and #old[1] == #entry and old[1]:sub(ARGV[6]) == entry:sub(ARGV[6])
    and (not plain or old[2] == ARGV[10])
  redis.call('UNLINK', KEYS[2])
  if not same and not current then
    evict(KEYS[1], plain, ARGV[8] == 'ELSEWHERE')
  end
  setMark(KEYS[3], stored[2], KEYS[#KEYS], marks)
end
if current then
  -- A voucher outlives its bytes, or they would pass for another client's.
  redis.call('SET', KEYS[1], entry, 'PX', entry:byte(1) == 2 and life + 1000 or life)
  if plain then
    place(plain, ARGV[9], ARGV[10], life)
  end
  for i = 3, last do
    -- Tokens outlive their entries. The margin spares most fills the write.
    if redis.call('PTTL', KEYS[i]) < life then
      redis.call('PEXPIRE', KEYS[i], math.ceil(life * 1.25))
    end
  end
end
if current and spent then
  redis.call('SET', KEYS[2], spent, 'PX', ARGV[7])
elseif own and rule == 'FILL' and not (current and (ARGV[8] == 'ELSEWHERE' or ARGV[11] == 'KEEPING_LEASE')) then
  -- Where the bytes are yet to come, others go on waiting until the client ends the lease.
  redis.call('DEL', KEYS[2])
end
return {now, current and 1 or same and 2 or 0}
