package dev.molt.torture.app;

import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Row;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Transactional;

/** The cached service on MyBatis. It has no evict. */
class MappedRows {
  interface Mapper {
    @Select("select id, version, doomed from item where id = #{id}")
    Row find(int id);

    @Select("select id, version, doomed from item where id = #{id} for update")
    Row lock(int id);

    @Update("update item set version = #{version}, doomed = #{doomed} where id = #{id}")
    void save(Row row);
  }

  private final Mapper mapper;
  private final Ledger ledger;

  MappedRows(Mapper mapper, Ledger ledger) {
    this.mapper = mapper;
    this.ledger = ledger;
  }

  public Row read(int id) {
    return mapper.find(id);
  }

  @Cacheable(cacheNames = "mapped", key = "#id")
  public Row find(int id, Runnable afterQuery) {
    ledger.add(Count.LOADS, 1);
    Row row = mapper.find(id);
    afterQuery.run();
    Database.dawdle();
    return row;
  }

  @Transactional
  public Row update(int id, boolean doomed) {
    Row row = new Row(id, mapper.lock(id).version() + 1, doomed);
    mapper.save(row);
    return row;
  }
}
