-- Each query gives rows of: kind, schema, table, name, detail, number, flag. CatalogueReader says what the kinds mean.
select case when storage_type in ('TABLE LINK', 'EXTERNAL') then 'remote' else 'table' end, table_schema, table_name, '', null, 0, false
from information_schema.tables where table_type in ('BASE TABLE', 'GLOBAL TEMPORARY') and upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG');
select 'remote', synonym_schema, synonym_name, '', null, 0, false from information_schema.synonyms;
select 'view', table_schema, table_name, '', view_definition, 0, false
from information_schema.views where upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG');
select 'column', table_schema, table_name, column_name, data_type, least(coalesce(character_maximum_length, 0), 100000),
  is_generated = 'ALWAYS' or column_on_update is not null or domain_name is not null
from information_schema.columns where upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG');
select 'index', table_schema, table_name, index_name, column_name, ordinal_position, is_unique
from information_schema.index_columns where upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG');
select 'cascade', k.table_schema, k.table_name, c.table_name,
  case when r.update_rule not in ('RESTRICT', 'NO ACTION') then k.column_name end, 0, r.delete_rule not in ('RESTRICT', 'NO ACTION')
from information_schema.referential_constraints r
  join information_schema.table_constraints c on c.constraint_schema = r.constraint_schema and c.constraint_name = r.constraint_name
  join information_schema.key_column_usage k
    on k.constraint_schema = r.unique_constraint_schema and k.constraint_name = r.unique_constraint_name;
select 'trigger', event_object_schema, event_object_table, '', null, 0, false from information_schema.triggers;
select 'trigger', table_schema, table_name, '', concat_ws(', ', column_default, column_on_update), 0, false
from information_schema.columns where concat_ws(', ', column_default, column_on_update) like '%(%' and upper(table_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG');
select 'routine', routine_schema, '', routine_name, null, 0, false
from information_schema.routines where upper(routine_schema) not in ('INFORMATION_SCHEMA', 'PG_CATALOG')
