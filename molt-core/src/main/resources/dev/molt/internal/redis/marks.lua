-- Comes before the scripts that read a token's list of marks. The list counts while its first mark is the token's.
local function counts(list, token)
  return list and list:sub(1, 8) == token:sub(25) and #list % 16 == 0
end

-- Returns the time of a key's last invalidation, or a later one.
local function markOf(key, token, list)
  local mark = struct.unpack('>i8', token, 25)
  if not counts(list, token) then
    return mark
  end
  local hash, own = redis.sha1hex(key):sub(1, 8), 9
  local at = list:find(hash, 17, true)
  while at do
    own, at = at % 16 == 1 and at + 8 or own, list:find(hash, at + 1, true)
  end
  return math.min(mark, (struct.unpack('>i8', list, own)))
end
