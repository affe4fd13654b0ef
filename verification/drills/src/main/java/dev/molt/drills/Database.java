package dev.molt.drills;

import dev.molt.testkit.Ports;
import dev.molt.testkit.Postgres;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.h2.tools.Server;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The one database that a stage's shops share, filled with the shop's products. */
record Database(List<String> shopArguments, Runnable stop) implements AutoCloseable {

  static String engine() {
    return Postgres.isInstalled() ? "PostgreSQL" : "H2";
  }

  static Database start() throws SQLException {
    return Postgres.isInstalled() ? postgres() : h2();
  }

  static Database h2() throws SQLException {
    // H2 has no other way to stay off the machine's public addresses.
    System.setProperty("h2.bindAddress", "127.0.0.1");
    String name = "mem:" + UUID.randomUUID();
    String login = ";USER=shop;PASSWORD=" + UUID.randomUUID();
    fill("jdbc:h2:" + name + login + ";DB_CLOSE_DELAY=-1");
    String port = Integer.toString(Ports.free());
    Server server = Server.createTcpServer("-tcpPort", port, "-tcpDaemon").start();
    String url = "jdbc:h2:tcp://127.0.0.1:" + port + "/" + name + login;
    return new Database(arguments(url), server::stop);
  }

  private static Database postgres() {
    Postgres server = Postgres.start();
    fill(server.jdbcUrl());
    return new Database(arguments(server.jdbcUrl()), server::close);
  }

  private static void fill(String url) {
    new ResourceDatabasePopulator(
            new ClassPathResource("schema.sql"), new ClassPathResource("data.sql"))
        .execute(new DriverManagerDataSource(url));
  }

  private static List<String> arguments(String url) {
    return List.of("--spring.sql.init.mode=never", "--spring.datasource.url=" + url);
  }

  @Override
  public void close() {
    stop.run();
  }
}
