-- Where keys lie apart, writes a plain key after its voucher, unless an evict or another write has taken the guard since.
-- KEYS: plain key, guard
-- ARGV: trust, the write's id, what fill.lua or put.lua returned, FILL or a put's Contest, what happens to the key, its bytes,
--       its life (ms), its Condition
-- Returns {now, 1 if it was stored, -1 if the put must start again, else 0}.
local vouched, rule = ARGV[3] == '1', ARGV[4]
local own = redis.call('MGET', KEYS[2])[1] == ARGV[2]
if vouched and not own and rule ~= 'FILL' and rule ~= 'FENCED' then
  return {now, -1}
end
if own or rule ~= 'FILL' then
  -- A write that has lost the guard may have vouched for other bytes, and be yet to take them back.
  redis.call('DEL', KEYS[2])
  redis.call('SET', KEYS[2], '', 'PX', 1000)
end
if ARGV[8] == 'IF_ABSENT' and redis.call('PTTL', KEYS[1]) ~= -2 then
  return {now, 0}
end
if vouched and own then
  place(KEYS[1], ARGV[5], ARGV[6], ARGV[7])
  return {now, 1}
end
local same = ARGV[3] == '2' and redis.call('MGET', KEYS[1])[1] == ARGV[6]
if not same and (vouched or rule ~= 'FILL') then
  redis.call('UNLINK', KEYS[1])
end
return {now, 0}
