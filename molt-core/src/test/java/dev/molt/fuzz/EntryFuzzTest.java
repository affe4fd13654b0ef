package dev.molt.fuzz;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.molt.adapter.Hit;
import dev.molt.internal.codec.AllowedClasses;
import dev.molt.internal.codec.Compression;
import dev.molt.internal.codec.DefaultCodec;
import dev.molt.internal.codec.JsonCodec;
import dev.molt.internal.format.Entries;
import dev.molt.spi.Codec;
import dev.molt.spi.UncacheableException;
import dev.molt.testkit.JavaProcess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Jazzer over the samples and every input that once failed. With {@code -Dfuzz.seconds=120} it
 * goes on to search, and leaves what it finds in {@code target}.
 *
 * <p>Jazzer gets a JVM of its own, because its agent would stay in this one for all later tests.
 */
class EntryFuzzTest {
  private static final int SECONDS = Integer.getInteger("fuzz.seconds", 0);
  private static final Path ONCE_FAILED = Path.of("src/test/resources/dev/molt/fuzz");

  private final AllowedClasses trusting = new AllowedClasses(List.of("dev.molt.fuzz"));
  private final List<Codec> writers =
      List.of(
          new DefaultCodec(trusting, getClass().getClassLoader()),
          JsonCodec.create(trusting, getClass().getClassLoader()));

  @Test
  void noEntryThrowsAllocatesMuchOrLoadsAStranger(@TempDir Path work) throws IOException {
    Path corpus = Files.createDirectory(work.resolve("corpus"));
    List<byte[]> seeds = seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
    List<String> arguments = new ArrayList<>();
    arguments.add("--target_class=" + EntryFuzzer.class.getName());
    arguments.add("--reproducer_path=" + work);
    arguments.add("-artifact_prefix=target/");
    arguments.addAll(List.of("-max_len=4096", "-timeout=120", "-rss_limit_mb=0"));
    if (SECONDS > 0) {
      arguments.add("--instrumentation_includes=dev.molt.**:org.apache.fory.serializer.**");
      arguments.add("-max_total_time=" + SECONDS);
    } else {
      arguments.add("--instrumentation_includes=dev.molt.internal.format.**");
      arguments.add("--custom_hook_includes=dev.molt.internal.codec.**");
      arguments.add("-runs=0");
    }
    arguments.add(corpus.toString());
    if (Files.isDirectory(ONCE_FAILED)) {
      arguments.add(ONCE_FAILED.toString());
    }
    // With an empty hosts file, no name in an input can reach a name server.
    Path hosts = Files.createFile(work.resolve("hosts"));
    List<String> jvm =
        List.of(
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Djdk.net.hosts.file=" + hosts);
    try (JavaProcess jazzer =
        JavaProcess.start(Jazzer.class, jvm, arguments.toArray(String[]::new))) {
      ProcessHandle.of(jazzer.pid()).ifPresent(process -> process.onExit().join());
      assertThat(jazzer.awaitExit()).as("Jazzer's exit code; its report is in the output").isZero();
    }
  }

  @Test
  void theInputsReachTheCodecs() throws IOException {
    Object item = Samples.all().get(0);
    for (int codec = 0; codec < writers.size(); codec++) {
      for (byte[] input : inputs(codec, item)) {
        assertThat(EntryFuzzer.read(input)).contains(new Hit(item));
      }
      for (byte[] input : inputs(codec, new Outsider(1))) {
        assertThat(EntryFuzzer.read(input)).isEmpty();
      }
    }
  }

  private List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    seeds.add(input(EntryFuzzer.RAW, Entries.write(new long[] {1, 2}, List.of())));
    seeds.add(input(EntryFuzzer.COMPRESSED, Compression.compress(new byte[2 << 20])));
    for (Object value : Samples.all()) {
      seeds.addAll(inputs(0, value));
      try {
        seeds.addAll(inputs(EntryFuzzer.JSON, value));
      } catch (UncacheableException e) {
        // JSON keeps fewer types exactly.
      }
    }
    return seeds;
  }

  private List<byte[]> inputs(int codec, Object value) throws IOException {
    byte[] body = writers.get(codec).encode(value, Object.class);
    return List.of(
        input(codec, body),
        input(codec | EntryFuzzer.COMPRESSED, Compression.compress(body)),
        input(codec | EntryFuzzer.RAW, EntryFuzzer.framed(input(codec, body))));
  }

  private static byte[] input(int kind, byte[] rest) {
    return ByteBuffer.allocate(1 + rest.length).put((byte) kind).put(rest).array();
  }
}
