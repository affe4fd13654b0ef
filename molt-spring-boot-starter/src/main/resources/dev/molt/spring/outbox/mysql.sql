create table if not exists molt_outbox (
  id varchar(36) primary key,
  namespace varchar(1000) not null,
  invalidations longtext not null
) engine = InnoDB character set utf8mb4 collate utf8mb4_bin;
