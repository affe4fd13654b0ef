package dev.molt.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.internal.format.PlainKey;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One command and its reply: a list of byte arrays, numbers and nulls. */
final class Request {
  private static final int LINE_END = '\r' << 8 | '\n';

  private final CommandType type;
  private final List<Object> arguments;
  private final CompletableFuture<List<Object>> reply = new CompletableFuture<>();
  private @Nullable Request preface;

  /** Keeps the list. */
  Request(CommandType type, List<Object> arguments) {
    this.type = type;
    this.arguments = arguments;
  }

  static Request of(CommandType type, Object... arguments) {
    return new Request(type, new ArrayList<>(Arrays.asList(arguments)));
  }

  Request add(Object... more) {
    Collections.addAll(arguments, more);
    return this;
  }

  /** Takes byte arrays and plain keys as they are, and all else as text. */
  static byte[] bytes(Object argument) {
    if (argument instanceof PlainKey plain) {
      return plain.bytes();
    }
    return argument instanceof byte[] bytes ? bytes : argument.toString().getBytes(UTF_8);
  }

  /** Has another command sent just before this one, with nothing between them. */
  Request after(Request other) {
    preface = other;
    return this;
  }

  @Nullable Request preface() {
    return preface;
  }

  CompletableFuture<List<Object>> reply() {
    return reply;
  }

  AsyncCommand<byte[], byte[], List<Object>> toCommand() {
    CommandOutput<byte[], byte[], List<Object>> output =
        type == CommandType.CLUSTER
            ? new NestedMultiOutput<>(ByteArrayCodec.INSTANCE)
            : new Flat(type == CommandType.MGET ? arguments.size() : 4);
    return new AsyncCommand<>(new Command<>(type, output, new Arguments(arguments)));
  }

  static String text(Object element) {
    return element instanceof byte[] bytes ? new String(bytes, UTF_8) : "";
  }

  /** Some servers send a script's numbers as doubles, or as their text. */
  static long number(Object element) {
    return element instanceof Number number
        ? number.longValue()
        : new BigDecimal(text(element)).longValueExact();
  }

  /**
   * Writes text straight to the socket's buffer, where Lettuce would make two objects for each key.
   */
  private static final class Arguments extends CommandArgs<byte[], byte[]> {
    private final List<Object> all;

    Arguments(List<Object> all) {
      super(ByteArrayCodec.INSTANCE);
      this.all = all;
    }

    @Override
    public int count() {
      return all.size();
    }

    @Override
    public void encode(ByteBuf out) {
      for (Object argument : all) {
        if (argument instanceof String text) {
          int length = ByteBufUtil.utf8Bytes(text);
          ByteBufUtil.reserveAndWriteUtf8(header(out, length), text, length);
        } else {
          byte[] bytes = bytes(argument);
          header(out, bytes.length).writeBytes(bytes);
        }
        out.writeShort(LINE_END);
      }
    }

    private static ByteBuf header(ByteBuf out, int length) {
      return digits(out.writeByte('$'), length).writeShort(LINE_END);
    }

    private static ByteBuf digits(ByteBuf out, int number) {
      return (number < 10 ? out : digits(out, number / 10)).writeByte('0' + number % 10);
    }
  }

  private static final class Flat extends CommandOutput<byte[], byte[], List<Object>> {
    Flat(int expected) {
      super(ByteArrayCodec.INSTANCE, new ArrayList<>(expected));
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
      output.add(bytes == null ? null : codec.decodeValue(bytes));
    }

    @Override
    public void set(long number) {
      output.add(number);
    }

    @Override
    public void set(double number) {
      output.add(number);
    }
  }
}
