-- Comes before the scripts that write a plain key.
local function place(plain, action, bytes, life)
  if action == 'SET' then
    redis.call('SET', plain, bytes, 'PX', life)
  elseif action == 'PERSIST' then
    redis.call('SET', plain, bytes)
  else
    redis.call('UNLINK', plain)
  end
end
