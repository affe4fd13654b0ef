-- Each query gives rows of: kind, schema, table, name, detail, number, flag. CatalogueReader says what the kinds mean.
select case when engine in ('FEDERATED', 'CONNECT', 'SPIDER', 'MRG_MYISAM', 'S3') then 'remote' else 'table' end,
  table_schema, table_name, '', null, 0, false
from information_schema.tables where table_type <> 'VIEW' and table_type <> 'TEMPORARY' and table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys');
select 'view', table_schema, table_name, '', view_definition, 0, false
from information_schema.views where table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys');
select 'column', table_schema, table_name, column_name, data_type, least(coalesce(character_maximum_length, 0), 100000),
  lower(extra) regexp 'on update|(virtual|stored|persistent) generated|row (start|end)'
from information_schema.columns where table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys');
select 'index', table_schema, table_name, index_name, column_name, seq_in_index, non_unique = 0
from information_schema.statistics where table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys');
select 'cascade', k.referenced_table_schema, k.referenced_table_name, k.table_name,
  case when r.update_rule not in ('RESTRICT', 'NO ACTION') then k.referenced_column_name end, 0,
  r.delete_rule not in ('RESTRICT', 'NO ACTION')
from information_schema.referential_constraints r join information_schema.key_column_usage k
  on k.constraint_schema = r.constraint_schema and k.constraint_name = r.constraint_name and k.table_name = r.table_name
where k.referenced_table_name is not null and r.constraint_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys') and k.table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys');
select 'trigger', event_object_schema, event_object_table, '', action_statement, 0, false
from information_schema.triggers where event_object_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys');
-- A user without the privilege is not shown a table's triggers.
select 'blind', t.table_schema, t.table_name, '', null, 0, false
from information_schema.tables t
where t.table_type <> 'VIEW' and t.table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys')
  and not exists (select 1 from information_schema.user_privileges where privilege_type = 'TRIGGER' and replace(grantee, '''', '') = current_user())
  and not exists (select 1 from information_schema.schema_privileges p
    where privilege_type = 'TRIGGER' and replace(grantee, '''', '') = current_user() and t.table_schema like p.table_schema)
  and not exists (select 1 from information_schema.table_privileges p
    where privilege_type = 'TRIGGER' and replace(grantee, '''', '') = current_user() and p.table_schema = t.table_schema and p.table_name = t.table_name);
select 'routine', routine_schema, '', routine_name, routine_definition, 0, false
from information_schema.routines where routine_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys')
