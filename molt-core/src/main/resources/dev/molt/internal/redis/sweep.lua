-- Unlinks a plain key and its voucher, unless Molt has stored them since the clear.
-- KEYS: voucher, the cleared prefix's token, and the plain key if it is in this slot
-- ARGV: trust, whether to take a key that has no voucher (0/1)
-- Returns {now, whether the plain key is to go, whether it had no voucher}.
local token = redis.call('MGET', KEYS[2])[1]
local header = redis.pcall('GETRANGE', KEYS[1], 0, 129)
local foreign = type(header) ~= 'string' or #header < 2
local goes = not foreign or ARGV[2] == '1'
if not foreign and isTrusted(token) then
  for at = 3, 2 + 8 * header:byte(2), 8 do
    goes = goes and header:sub(at, at + 7) ~= token:sub(1, 8)
  end
end
if goes then
  evict(KEYS[1], KEYS[3], not KEYS[3])
end
return {now, goes and 1 or 0, foreign and 1 or 0}
