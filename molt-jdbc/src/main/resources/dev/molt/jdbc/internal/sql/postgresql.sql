-- Each query gives rows of: kind, schema, table, name, detail, number, flag. CatalogueReader says what the kinds mean.
with r as (
  select c.oid, n.nspname::text as nspname, c.relname::text as relname, c.relkind, c.relispartition
  from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^pg_' and n.nspname <> 'information_schema')
select case relkind when 'v' then 'view' when 'f' then 'remote' else 'table' end, nspname, relname, '',
  case relkind when 'v' then pg_catalog.pg_get_viewdef(oid) end, 0, false
from r
union all
select 'column', nspname, relname, attname::text, typname::text,
  case when typname in ('varchar', 'bpchar') then greatest(atttypmod - 4, 0) else 0 end, attgenerated <> ''
from r join pg_catalog.pg_attribute on attrelid = r.oid join pg_catalog.pg_type t on t.oid = atttypid
where attnum > 0 and not attisdropped and relkind <> 'v'
union all
select 'index', nspname, relname, i.relname2, attname::text, k.at::int, indisunique and indisvalid and indpred is null
from r join pg_catalog.pg_index on indrelid = r.oid
  join (select oid, relname::text as relname2 from pg_catalog.pg_class) i on i.oid = indexrelid
  cross join unnest(indkey::int2[]) with ordinality k(number, at)
  left join pg_catalog.pg_attribute on attrelid = r.oid and attnum = k.number
where k.at <= indnkeyatts
union all
select 'parent', r.nspname, r.relname, p.relname, null, 0, r.relispartition
from r join pg_catalog.pg_inherits on inhrelid = r.oid join r p on p.oid = inhparent
union all
select 'cascade', r.nspname, r.relname, c.relname,
  case when confupdtype in ('c', 'n', 'd') then attname::text end, 0, confdeltype in ('c', 'n', 'd')
from r join pg_catalog.pg_constraint on confrelid = r.oid join r c on c.oid = conrelid
  join pg_catalog.pg_attribute on attrelid = r.oid and attnum = any (confkey)
union all
select 'trigger', nspname, relname, '',
  case lanname when 'plpgsql' then prosrc when 'internal' then 'new' end, 0, false
from r join pg_catalog.pg_trigger on tgrelid = r.oid join pg_catalog.pg_proc p on p.oid = tgfoid
  join pg_catalog.pg_language l on l.oid = prolang
where not tgisinternal
union all
select 'trigger', nspname, relname, '', null, 0, false
from r join pg_catalog.pg_rewrite on ev_class = r.oid where rulename <> '_RETURN'
union all
select 'trigger', nspname, relname, '', pg_catalog.pg_get_expr(adbin, adrelid), 0, false
from r join pg_catalog.pg_attrdef d on adrelid = r.oid
where exists (select from pg_catalog.pg_depend where objid = d.oid and refclassid = 'pg_catalog.pg_proc'::regclass)
union all
select 'policy', nspname, relname, '', pg_catalog.pg_get_expr(polqual, polrelid), 0, false
from r join pg_catalog.pg_policy on polrelid = r.oid where polqual is not null
union all
select 'routine', nspname::text, '', proname::text,
  case when lanname in ('sql', 'plpgsql') then prosrc end, 0, provolatile <> 'v'
from pg_catalog.pg_proc join pg_catalog.pg_namespace n on n.oid = pronamespace join pg_catalog.pg_language l on l.oid = prolang
where nspname not in ('pg_catalog', 'information_schema')
  and (lanname not in ('c', 'internal') or prokind = 'p' or proname ~ '^(dblink|crosstab|connectby)')
