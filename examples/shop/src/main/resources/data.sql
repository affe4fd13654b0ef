-- Ten thousand products, unless the database has some already.
insert into product (id, name, category, description, price_cents, stock)
select n,
       concat('Product ', n),
       case mod(n, 4) when 0 then 'books' when 1 then 'garden' when 2 then 'kitchen' else 'toys' end,
       concat('Number ', n, ' of our range. Made to last, easy to clean and packed without plastic. ',
              'Ships within two working days and can be returned for thirty.'),
       499 + mod(n * 37, 200) * 50,
       20
from generate_series(1, 10000) as numbers(n)
where not exists (select 1 from product);

insert into customer (email, name, address)
select 'ada@example.com', 'Ada Example', '1 Sample Street'
where not exists (select 1 from customer);
