package dev.molt.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultyProxyTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final FaultyProxy proxy = FaultyProxy.to(redis.port());

  @Test
  void refusalBreaksOldConnectionsAndAdmitsNoNewOnesUntilHealed() throws IOException {
    try (Socket old = connect()) {
      assertThat(ping(old)).isEqualTo("PONG");
      proxy.refuse();
      assertThatThrownBy(() -> ping(old)).isInstanceOf(IOException.class);
      assertThatThrownBy(this::connect).isInstanceOf(ConnectException.class);
    }
    proxy.heal();
    try (Socket fresh = connect()) {
      assertThat(ping(fresh)).isEqualTo("PONG");
    }
  }

  @Test
  void blackHoledConnectionStaysSilentAfterHealing() throws IOException {
    try (Socket old = connect()) {
      assertThat(ping(old)).isEqualTo("PONG");
      proxy.blackHole();
      proxy.heal();
      old.setSoTimeout(200);
      assertThatThrownBy(() -> ping(old)).isInstanceOf(SocketTimeoutException.class);
      try (Socket fresh = connect()) {
        assertThat(ping(fresh)).isEqualTo("PONG");
      }
      assertThat(redis.commandCount("PING")).isEqualTo(2);
    }
  }

  @Test
  void delayHoldsTheReplyBack() throws IOException {
    proxy.delay(Duration.ofMillis(100));
    try (Socket socket = connect()) {
      long start = System.nanoTime();
      assertThat(ping(socket)).isEqualTo("PONG");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(100));
    }
  }

  private Socket connect() throws IOException {
    return new Socket(Ports.address(), proxy.port());
  }

  private static Object ping(Socket socket) throws IOException {
    return RawCommand.send(socket, List.of("PING"));
  }
}
