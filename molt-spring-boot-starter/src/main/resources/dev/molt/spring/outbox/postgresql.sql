create table if not exists molt_outbox (
  id varchar(36) primary key,
  namespace varchar(1000) not null,
  invalidations text not null
);
