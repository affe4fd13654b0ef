package dev.molt.torture.app;

import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Ledger.Signal;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Delays or swallows what Redis sends to one process, while the ledger says so. It sits below
 * Lettuce, so it works on every topology.
 */
record BadNetwork(Ledger ledger, int process) implements NettyCustomizer {
  private static final long LONGEST_STALL_MICROS = 40_000;

  @Override
  public void afterChannelInitialized(Channel channel) {
    channel.pipeline().addFirst(new Replies());
  }

  private boolean isStruck(Signal signal) {
    return (ledger.signal(signal) & (1L << process)) != 0;
  }

  private static boolean isReport(Object bytes) {
    return bytes instanceof ByteBuf buffer && buffer.getByte(buffer.readerIndex()) == '>';
  }

  private final class Replies extends ChannelInboundHandlerAdapter {
    private final Queue<Object> stalled = new ArrayDeque<>();
    private boolean silent;

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      // Once bytes are lost, the connection is of no more use.
      silent |= isStruck(Signal.SILENCED);
      ThreadLocalRandom random = ThreadLocalRandom.current();
      if (silent) {
        ReferenceCountUtil.release(bytes);
      } else if (!stalled.isEmpty()) {
        stalled.add(bytes);
      } else if (isStruck(Signal.DELAYED) && random.nextInt(isReport(bytes) ? 2 : 20) == 0) {
        stalled.add(bytes);
        var unused =
            context
                .executor()
                .schedule(
                    () -> release(context),
                    random.nextLong(LONGEST_STALL_MICROS),
                    TimeUnit.MICROSECONDS);
      } else {
        context.fireChannelRead(bytes);
      }
    }

    private void release(ChannelHandlerContext context) {
      while (!stalled.isEmpty()) {
        context.fireChannelRead(stalled.remove());
      }
    }
  }
}
