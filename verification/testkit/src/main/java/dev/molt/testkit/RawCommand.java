package dev.molt.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisCommandExecutionException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One command on a bare socket. The kit steers servers this way because a client library would
 * queue and re-send commands around the very kills and restarts that a test is arranging.
 */
final class RawCommand {
  private RawCommand() {}

  static @Nullable Object send(Socket socket, List<String> command) throws IOException {
    StringBuilder request = new StringBuilder("*" + command.size() + "\r\n");
    for (String word : command) {
      request.append('$').append(word.getBytes(UTF_8).length).append("\r\n");
      request.append(word).append("\r\n");
    }
    socket.getOutputStream().write(request.toString().getBytes(UTF_8));
    return reply(new BufferedInputStream(socket.getInputStream()));
  }

  private static @Nullable Object reply(InputStream in) throws IOException {
    int type = in.read();
    String line = line(in);
    if ((type == '$' || type == '*') && line.equals("-1")) {
      return null;
    }
    return switch (type) {
      case '+' -> line;
      case '-' -> throw new RedisCommandExecutionException(line);
      case ':' -> Long.valueOf(line);
      case '$' -> {
        byte[] bytes = in.readNBytes(Integer.parseInt(line));
        in.skipNBytes(2);
        yield new String(bytes, UTF_8);
      }
      case '*' -> {
        List<@Nullable Object> items = new ArrayList<>();
        for (int left = Integer.parseInt(line); left > 0; left--) {
          items.add(reply(in));
        }
        yield items;
      }
      default -> throw new IOException("Not a RESP2 reply: " + (char) type + line);
    };
  }

  private static String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\r'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("Redis closed the connection");
      }
      line.write(next);
    }
    in.skipNBytes(1);
    return line.toString(UTF_8);
  }
}
