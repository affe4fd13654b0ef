-- Comes before the scripts that give an entry its tokens.

-- Returns a time after which the token has not been deleted. The mark is earlier only if the clock was set back.
local function createdAt(token)
  local created, mark = struct.unpack('>i8i8', token, 17)
  return math.min(created + 1, mark)
end

-- Tokens outlive their entries. The margin spares most fills the write.
local function outlive(key, life)
  if redis.call('PTTL', key) < life then
    redis.call('PEXPIRE', key, math.ceil(life * 1.25))
  end
end
