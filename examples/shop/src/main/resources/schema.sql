create table if not exists product (
  id bigint primary key,
  name varchar(100) not null,
  category varchar(30) not null,
  description varchar(500) not null,
  price_cents bigint not null,
  stock integer not null
);
create index if not exists product_category on product (category);

create table if not exists customer (
  email varchar(254) primary key,
  name varchar(100) not null,
  address varchar(200) not null
);
